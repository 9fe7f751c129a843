# %% set-up
import json
from urllib.request import Request, urlopen

URL = "http://127.0.0.1:8000/mock/v1/chat/completions"


def post(**body):
    data = json.dumps({"model": "mock", **body}).encode()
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
TOOLS = [{"type": "function", "function": {
    "name": "get_stock",
    "description": "Units of a product in stock.",
    "parameters": SCHEMA,
}}]

# %% ask
messages = [{"role": "user", "content": "Is A7 in stock?"}]

reply = post(messages=messages, tools=TOOLS)["choices"][0]["message"]
call = reply["tool_calls"][0]
args = json.loads(call["function"]["arguments"])
print(call["function"]["name"], args)

# %% answer
output = get_stock(**args)

messages.append(reply)  # the call, exactly as it came
messages.append({
    "role": "tool",
    "tool_call_id": call["id"],
    "content": json.dumps(output),
})

answer = post(messages=messages, tools=TOOLS)["choices"][0]["message"]
print(answer["content"])
