import json

from anthropic import Anthropic

BASE_URL = "http://127.0.0.1:8000/mock"
TOOL = {"name": "get_stock", "description": "Units in stock for one product."}
SCHEMA = {"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]}


def get_stock(sku: str) -> dict:
    """Units in stock for one product."""
    return {"sku": sku, "units": 17}


client = Anthropic(base_url=BASE_URL, api_key="any")
tools = [{**TOOL, "input_schema": SCHEMA}]
messages = [{"role": "user", "content": "How many of A7 are in stock?"}]

for _ in range(10):
    reply = client.messages.create(model="mock", max_tokens=1024, messages=messages, tools=tools)
    if reply.stop_reason != "tool_use":
        print("".join(block.text for block in reply.content if block.type == "text"))
        break
    results = []
    for call in (block for block in reply.content if block.type == "tool_use"):
        result = json.dumps(get_stock(**call.input))
        results.append({"type": "tool_result", "tool_use_id": call.id, "content": result})
    messages.append({"role": "assistant", "content": reply.content})
    messages.append({"role": "user", "content": results})
