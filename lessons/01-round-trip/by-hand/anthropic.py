# %% set-up
import json
from urllib.request import Request, urlopen

URL = "http://127.0.0.1:8000/mock/v1/messages"


def post(**body):
    data = json.dumps({"model": "mock", "max_tokens": 1024, **body}).encode()
    request = Request(URL, data, {"Content-Type": "application/json"})
    with urlopen(request, timeout=30) as response:
        return json.load(response)


def get_stock(sku):
    return {"units": {"A7": 4, "B2": 0}[sku]}


SCHEMA = {
    "type": "object",
    "properties": {"sku": {"type": "string"}},
    "required": ["sku"],
}
TOOLS = [{
    "name": "get_stock",
    "description": "Units of a product in stock.",
    "input_schema": SCHEMA,
}]

# %% ask
messages = [{"role": "user", "content": "Is A7 in stock?"}]

blocks = post(messages=messages, tools=TOOLS)["content"]
reply = {"role": "assistant", "content": blocks}
call = next(block for block in blocks if block["type"] == "tool_use")
args = call["input"]
print(call["name"], args)

# %% answer
output = get_stock(**args)

messages.append(reply)  # the call, exactly as it came
messages.append({"role": "user", "content": [{
    "type": "tool_result",
    "tool_use_id": call["id"],
    "content": json.dumps(output),
}]})

answer = post(messages=messages, tools=TOOLS)
print(answer["content"][0]["text"])
