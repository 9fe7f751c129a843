"""A small sixth dialect. Run as a module, this is `manage.py` with that dialect registered."""

from courseapp.cli import main
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.codec.fields import Fields
from courseapp.engine.wire.codec.sse import SSEDialect
from courseapp.engine.wire.dialect import StreamEvent
from courseapp.engine.wire.transcript import (
    Call,
    Message,
    Reply,
    Request,
    Result,
    Text,
    Tool,
    ToolChoice,
)


def read_part(at):
    if "ask" in at.raw:
        name, arguments = at.need("ask", str), at.need("with", str)
        return at.mark(Call(id=at.get("ticket", str), name=name, arguments=arguments))
    if "got" in at.raw:
        output = Text(text=at.need("got", str))
        return at.mark(Result(call_id=at.get("ticket", str), content=[output]))
    return at.mark(Text(text=at.need("say", str)))


def write_part(part):
    if isinstance(part, Call):
        return {"ticket": part.id, "ask": part.name, "with": part.arguments}
    if isinstance(part, Result):
        return {"ticket": part.call_id, "got": part.text}
    return {"say": part.text}


def read_turn(at):
    return at.mark(Message(role=at.need("who", str), parts=[*map(read_part, at.each("bits"))]))


def write_turn(message):
    parts = [part for part in message.parts if isinstance(part, Text | Call | Result)]
    return {"who": message.role, "bits": [*map(write_part, parts)]}


def read_offer(at):
    about, shape = at.get("about", str), at.value("shape")
    return at.mark(Tool(name=at.need("name", str), description=about, schema=shape))


class Parley(SSEDialect):
    id = "parley"
    label = short_label = "Parley"
    call_id_prefix = "ticket_"
    history_key = "turns"
    stop_path = ("why",)
    string_arguments = True

    def url_path(self, model, *, stream=False):
        return "/parley"

    def evidence(self, body):
        return {"`turns` in the body": 8}

    def decode_request(self, body):
        at = Fields(body, (), self.id)
        turns, offers = map(read_turn, at.each("turns")), map(read_offer, at.each("offers"))
        choice = ToolChoice(**body["tool_choice"]) if "tool_choice" in body else None
        return Request(
            model=at.get("model", str), messages=[*turns], tools=[*offers], tool_choice=choice
        )

    def encode_request(self, request):
        offers = [
            {"name": tool.name, "about": tool.description, "shape": tool.schema}
            for tool in request.functions
        ]
        turns = [*map(write_turn, request.messages)]
        body = {"model": request.model, "turns": turns, "offers": offers}
        if choice := request.tool_choice:
            body["tool_choice"] = {"mode": choice.mode, "names": choice.names}
        return body

    def decode_reply(self, body):
        at = Fields(body, (), self.id)
        return Reply(id="1", model="", message=read_turn(at.child("turn")), stop=body["why"])

    def encode_reply(self, reply, request):
        return {"turn": write_turn(reply.message), "why": reply.stop}

    def encode_refusal(self, refusal):
        return {"sorry": refusal.message}, refusal.headers

    def stream(self, reply, request, *, seed=0):
        yield StreamEvent("whole", self.encode_reply(reply, request))

    def accumulate(self, events):
        return self.decode_reply(list(events)[-1].data)


DIALECTS[Parley.id] = Parley()

if __name__ == "__main__":
    main()
