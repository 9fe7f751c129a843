import json

from openai import OpenAI

BASE_URL = "http://127.0.0.1:8000/mock"
TOOL = {"name": "get_stock", "description": "Units in stock for one product."}
SCHEMA = {"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]}


def get_stock(sku: str) -> dict:
    """Units in stock for one product."""
    return {"sku": sku, "units": 17}


client = OpenAI(base_url=f"{BASE_URL}/v1", api_key="any")
tools = [{"type": "function", **TOOL, "parameters": SCHEMA, "strict": False}]
items = [{"role": "user", "content": "How many of A7 are in stock?"}]

for _ in range(10):
    reply = client.responses.create(model="mock", input=items, tools=tools)
    calls = [item for item in reply.output if item.type == "function_call"]
    if not calls:
        print(reply.output_text)
        break
    items += reply.output
    for call in calls:
        result = json.dumps(get_stock(**json.loads(call.arguments)))
        items.append({"type": "function_call_output", "call_id": call.call_id, "output": result})
