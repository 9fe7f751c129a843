# %% set-up
import json
from urllib.request import Request, urlopen

URL = "http://127.0.0.1:8000/mock/v1beta/models/mock:generateContent"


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
TOOLS = [{"functionDeclarations": [{
    "name": "get_stock",
    "description": "Units of a product in stock.",
    "parametersJsonSchema": SCHEMA,
}]}]

# %% ask
contents = [{"role": "user", "parts": [{"text": "Is A7 in stock?"}]}]

reply = post(contents=contents, tools=TOOLS)["candidates"][0]["content"]
call = next(p["functionCall"] for p in reply["parts"] if "functionCall" in p)
args = call["args"]
print(call["name"], args)

# %% answer
output = get_stock(**args)

contents.append(reply)  # the call, exactly as it came
contents.append({"role": "user", "parts": [{"functionResponse": {
    "id": call.get("id"),  # older models send none
    "name": call["name"],
    "response": output,
}}]})

answer = post(contents=contents, tools=TOOLS)["candidates"][0]["content"]
print(answer["parts"][0]["text"])
