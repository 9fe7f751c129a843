import json
import os

# Otherwise LiteLLM downloads a price list as it is imported.
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"

from litellm import completion
from pydantic import BaseModel

BASE_URL = "http://127.0.0.1:8000/mock"
TOOL = {"name": "get_stock", "description": "Units in stock for one product."}
SCHEMA = {"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]}


class Stock(BaseModel):
    sku: str
    units: int


def get_stock(sku: str) -> dict:
    """Units in stock for one product."""
    return {"sku": sku, "units": 17}


def ask(question, **options):
    options |= {"model": "openai/mock", "api_base": f"{BASE_URL}/v1", "api_key": "any"}
    tools = [{"type": "function", "function": {**TOOL, "parameters": SCHEMA}}]
    messages = [{"role": "user", "content": question}]
    for _ in range(10):
        message = completion(messages=messages, tools=tools, **options).choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message)
        for call in message.tool_calls:
            result = json.dumps(get_stock(**json.loads(call.function.arguments)))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
    raise RuntimeError("The model has not answered in ten steps.")


print(ask("How many of A7 are in stock?"))
print(repr(Stock.model_validate_json(ask("How many of B2 are in stock?", response_format=Stock))))
