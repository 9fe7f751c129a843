import json

from openai import OpenAI

BASE_URL = "http://127.0.0.1:8000/mock"
TOOL = {"name": "get_stock", "description": "Units in stock for one product."}
SCHEMA = {"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]}


def get_stock(sku: str) -> dict:
    """Units in stock for one product."""
    return {"sku": sku, "units": 17}


client = OpenAI(base_url=f"{BASE_URL}/v1", api_key="any")
tools = [{"type": "function", "function": {**TOOL, "parameters": SCHEMA}}]
messages = [{"role": "user", "content": "How many of A7 are in stock?"}]

for _ in range(10):
    reply = client.chat.completions.create(model="mock", messages=messages, tools=tools)
    message = reply.choices[0].message
    if not message.tool_calls:
        print(message.content or message.refusal)
        break
    messages.append(message)
    for call in message.tool_calls:
        result = json.dumps(get_stock(**json.loads(call.function.arguments)))
        messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
