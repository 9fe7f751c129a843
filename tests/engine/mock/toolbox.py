"""Tools of many sorts, and a small loop that runs the mock against them."""

import json

from courseapp.engine.mock.serving.provider import answer
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.transcript import Message, Reply, Request, Result, Text, Tool

CHAT = DIALECTS["openai-chat"]
S, N, INT, FLAG = ({"type": name} for name in ("string", "number", "integer", "boolean"))


def obj(**fields):
    """A trailing underscore makes a field optional."""
    return {
        "type": "object",
        "properties": {name.rstrip("_"): schema for name, schema in fields.items()},
        "required": [name for name in fields if not name.endswith("_")],
    }


def tool(name, description, /, **fields):
    return Tool(name=name, description=description, schema=obj(**fields))


def text(description):
    return {"type": "string", "description": description}


def one_of(*options):
    return {"type": "string", "enum": list(options)}


def many(items):
    return {"type": "array", "items": items}


ORDER = text("The order number, such as 1042")
SHOP = [
    tool("get_stock", "Units of a product on hand.", sku=text("Product code, such as A7")),
    tool("get_order", "An order's status, total and tracking number.", order_id=ORDER),
    tool("track_shipment", "Where a parcel is now.", tracking_number=S),
    tool("refund_order", "Refund an order, in full or in part.", order_id=ORDER, amount_=N),
    tool("cancel_order", "Cancel an order that has not shipped.", order_id=ORDER),
]
SHOP_RESULTS = {
    "get_stock": lambda sku: {"units": {"A7": 4, "B2": 0}.get(sku, 27)},
    "get_order": lambda order_id: {
        "status": "shipped",
        "sku": "A7",
        "total": 64,
        "tracking_number": f"TRK-{order_id}0",
    },
    "track_shipment": lambda **_: {"status": "in transit", "arrives": "Thursday"},
    "refund_order": lambda order_id, amount=64: {"status": "refunded", "amount": amount},
    "cancel_order": lambda **_: {"status": "cancelled"},
}


def user(prompt):
    return Message(role="user", parts=[Text(text=prompt)])


def result(call, value, *, is_error=False):
    content = [Text(text=value if isinstance(value, str) else json.dumps(value))]
    part = Result(call_id=call.id, name=call.name, content=content, is_error=is_error)
    return Message(role="tool", parts=[part])


def ask(prompt, tools=SHOP, **options):
    return Request(**{"model": "mock", "messages": [user(prompt)], "tools": list(tools), **options})


def send(request, dialect=CHAT, **options):
    """Over the wire and back, so that the mock sees only what the dialect can carry."""
    received = dialect.decode_request(json.loads(json.dumps(dialect.encode_request(request))))
    received.model = request.model
    outcome = answer(received, dialect, **options)
    if isinstance(outcome, Reply):
        return dialect.decode_reply(json.loads(json.dumps(dialect.encode_reply(outcome, received))))
    return outcome


def called(reply):
    return [(call.name, call.args) for call in reply.message.calls]


def converse(request, results=SHOP_RESULTS, dialect=CHAT):
    """Runs one turn to its end. Returns each round's calls, and the answer."""
    rounds = []
    for _ in range(15):
        reply = send(request, dialect)
        request.messages.append(reply.message)
        if not reply.message.calls:
            return rounds, reply.message.text
        rounds.append(called(reply))
        for call in reply.message.calls:
            try:
                request.messages.append(result(call, results[call.name](**call.args)))
            except (LookupError, TypeError, ValueError) as error:
                request.messages.append(result(call, f"Error: {error}", is_error=True))
    return rounds, None
