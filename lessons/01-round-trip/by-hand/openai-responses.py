# %% set-up
import json
from urllib.request import Request, urlopen

URL = "http://127.0.0.1:8000/mock/v1/responses"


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
TOOLS = [{
    "type": "function",
    "name": "get_stock",
    "description": "Units of a product in stock.",
    "parameters": SCHEMA,
}]

# %% ask
items = [{"role": "user", "content": "Is A7 in stock?"}]

reply = post(input=items, tools=TOOLS)["output"]
call = next(item for item in reply if item["type"] == "function_call")
args = json.loads(call["arguments"])
print(call["name"], args)

# %% answer
output = get_stock(**args)

items.extend(reply)  # the call, exactly as it came
items.append({
    "type": "function_call_output",
    "call_id": call["call_id"],
    "output": json.dumps(output),
})

answer = post(input=items, tools=TOOLS)["output"][-1]
print(answer["content"][0]["text"])
