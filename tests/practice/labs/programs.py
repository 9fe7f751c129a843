"""A learner's programs in any dialect. Each passes its lab unless it is given a `flaw`."""

import json
import time
import urllib.error
import urllib.request
from dataclasses import replace

from courseapp.engine.wire.transcript import Message, Request, Text, Tool, ToolChoice
from tests.engine.mock.toolbox import INT, N, S, obj, one_of, result, tool, user


class RefusedError(Exception):
    def __init__(self, status, headers, body):
        super().__init__(body)
        self.status, self.headers = status, headers


def post_over_http(url, body):
    request = urllib.request.Request(url, json.dumps(body).encode())
    try:
        with urllib.request.urlopen(request, timeout=60) as response:
            return response.read()
    except urllib.error.HTTPError as error:
        with error:
            raise RefusedError(error.code, error.headers, error.read().decode()) from None


class Program:
    def __init__(self, base_url, dialect, flaw=None, post=post_over_http):
        self.base_url, self.dialect, self.flaw, self.post = base_url, dialect, flaw, post
        self.request = Request(model="mock", max_tokens=500, messages=[user("Please help.")])
        self.messages = self.request.messages

    def send(self):
        dialect, stream = self.dialect, self.request.stream
        url = self.base_url + dialect.url_path("mock", stream=stream)
        raw = self.post(url, dialect.encode_request(self.request))
        if stream:
            return dialect.accumulate(dialect.unframe([raw]))
        return dialect.decode_reply(json.loads(raw))


def stock(sku):
    return {"units": sum(int(character) for character in sku if character.isdigit())}


def round_trip(program):
    flaw = program.flaw
    program.request.tools = [tool("get_stock", "", **{"code" if flaw == "declare" else "sku": S})]
    message = program.send().message
    (call,) = message.calls
    program.messages += [] if flaw == "history" else [message]
    answered = replace(call, id="call_1") if flaw == "id" else call
    program.messages.append(
        result(answered, {"units": 99} if flaw == "result" else stock(**call.args))
    )
    return program.send()


def declaring_tools(program):
    flaw, request = program.flaw, program.request
    reason = S if flaw == "schema" else one_of("damaged", "wrong_item", "unwanted")
    # OpenAI's strict mode has no optional properties, and the others need no trick.
    is_listed = program.dialect.id.startswith("openai")
    note = {"note": {"type": ["string", "null"]}} if is_listed else {"note_": S}
    schema = obj(
        order_id=S, reason=reason, quantity=INT, **({"note_": S} if flaw == "optional" else note)
    )
    schema |= {} if flaw == "strict" else {"additionalProperties": False}
    description = None if flaw == "description" else "Books a return."
    request.tools = [Tool(name="book_return", description=description, schema=schema, strict=True)]
    request.tool_choice = ToolChoice(
        mode="required", names=[] if flaw == "force" else ["book_return"]
    )
    message = program.send().message
    (call,) = message.calls
    fee = 3 if flaw == "result" else 3 * call.args["quantity"]
    program.messages += [message, result(call, {"fee": fee})]
    request.tool_choice = request.tool_choice if flaw == "release" else None
    return program.send()


def reading_the_reply(program):
    flaw, request = program.flaw, program.request
    request.tools = [
        tool("get_stock", "Stock.", sku=S),
        tool("reorder", "More.", sku=S, quantity=INT),
    ]
    request.stream = flaw != "stream"
    was_cut = False
    while calls := (reply := program.send()).message.calls:
        if reply.stop == "length" and flaw == "discards":
            continue
        program.messages.append(reply.message)
        outputs = [stock(**c.args) if c.name == "get_stock" else c.args for c in calls]
        if flaw == "assemble":
            calls[0].arguments = "{}"
        if flaw == "pair":
            outputs.reverse()
        for call, output in zip(calls, outputs, strict=True):
            is_cut = reply.stop == "length" and call is calls[-1]
            if flaw == "unread":
                is_cut = call.args is None
            if is_cut and flaw == "truncated":
                program.messages.append(result(call, call.args or json.loads(call.arguments + "}")))
            elif is_cut or (was_cut and flaw == "finish"):
                program.messages.append(result(call, "Error: cut off", is_error=True))
            else:
                program.messages.append(result(call, output))
        was_cut = reply.stop == "length"
    return reply


def _gated(call, flaw):
    """The result's text, and whether it is an error."""
    args = call.args
    if call.name not in ("get_stock", "refund_order"):
        return ("null", False) if flaw == "unknown" else ("Error: no such tool", True)
    if not args:
        return ('{"units": 0}', False) if flaw == "parse" else ("Error: not JSON", True)
    if call.name == "get_stock":
        return stock(**args), False
    valid = {"order_id": isinstance(args["order_id"], str)}
    least = {"no minimum": -1000, "allows zero": 0}.get(flaw, 1)
    valid["amount"] = isinstance(args["amount"], int) and args["amount"] >= least
    for field in (field for field in valid if not valid[field]):
        return "Error: bad input" if flaw == "validate" else f"Error: bad {field}", True
    if flaw == "run" or (flaw != "authorize" and not args["order_id"].startswith("1")):
        return "Error: not allowed", True
    return {"refunded": args["amount"]}, False


def your_runtime(program):
    program.request.tools = [
        tool("get_stock", "Stock.", sku=S),
        tool("refund_order", "Refund.", order_id=S, amount=N),
    ]
    while (reply := program.send()).stop != "end":
        program.messages += [reply.message] if reply.message.calls else []
        for call in reply.message.calls:
            text, is_error = _gated(call, program.flaw)
            program.messages.append(result(call, text, is_error=is_error))
    return reply


def _trim(program):
    messages, flaw = program.messages, program.flaw
    replies = [index for index, message in enumerate(messages) if message.calls]
    if flaw == "pairs":
        del messages[1:-4]
    elif flaw != "context" and len(replies) > 2:
        del messages[replies[0] : replies[0] + 1 + len(messages[replies[0]].calls)]
        if flaw == "task":
            messages[0] = user("Carry on.")


def _send_patiently(program):
    try:
        return program.send()
    except RefusedError as refused:
        if refused.status != 429:
            raise
        time.sleep(0 if program.flaw == "retry" else int(refused.headers["Retry-After"]))
        return program.send()


def _turn(program):
    for step in range(30):
        _trim(program)
        if step == 10 and program.flaw != "budget":
            if program.dialect.id == "bedrock":
                last = program.messages[-1]
                program.messages[-1] = Message(role="user", parts=[*last.parts, Text(text="Stop.")])
            else:
                program.request.tool_choice = ToolChoice(mode="none")
        reply = _send_patiently(program)
        program.messages.append(reply.message)
        if not reply.message.calls:
            break
        for call in reply.message.calls:
            order = call.args.get("order_id")
            lines = [f"order {order}: scanned at depot {n}" for n in range(30)]
            program.messages.append(result(call, "\n".join(lines) if order else "in transit"))
    return reply


def the_loop_in_production(program):
    program.request.tools = [
        tool("get_history", "Scans.", order_id=S),
        tool("track_shipment", "Where.", tracking_number=S),
    ]
    _turn(program)
    program.messages.append(user("When does it arrive?"))
    return _turn(program)


PROGRAMS = {
    function.__name__.replace("_", "-"): function
    for function in (
        round_trip,
        declaring_tools,
        reading_the_reply,
        your_runtime,
        the_loop_in_production,
    )
}
