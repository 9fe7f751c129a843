# %% set-up
import json
from urllib.request import Request, urlopen

URL = "http://127.0.0.1:8000/mock/model/mock/converse"


def post(**body):
    data = json.dumps(body).encode()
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
TOOLS = {"tools": [{"toolSpec": {
    "name": "get_stock",
    "description": "Units of a product in stock.",
    "inputSchema": {"json": SCHEMA},
}}]}

# %% ask
messages = [{"role": "user", "content": [{"text": "Is A7 in stock?"}]}]

reply = post(messages=messages, toolConfig=TOOLS)["output"]["message"]
call = next(b["toolUse"] for b in reply["content"] if "toolUse" in b)
args = call["input"]
print(call["name"], args)

# %% answer
output = get_stock(**args)

messages.append(reply)  # the call, exactly as it came
messages.append({"role": "user", "content": [{"toolResult": {
    "toolUseId": call["toolUseId"],
    "content": [{"json": output}],
}}]})

answer = post(messages=messages, toolConfig=TOOLS)["output"]["message"]
print(answer["content"][0]["text"])
