from google import genai

BASE_URL = "http://127.0.0.1:8000/mock"
TOOL = {"name": "get_stock", "description": "Units in stock for one product."}
SCHEMA = {"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]}


def get_stock(sku: str) -> dict:
    """Units in stock for one product."""
    return {"sku": sku, "units": 17}


client = genai.Client(api_key="any", http_options={"base_url": BASE_URL})
config = {"tools": [{"function_declarations": [{**TOOL, "parameters_json_schema": SCHEMA}]}]}
contents = [{"role": "user", "parts": [{"text": "How many of A7 are in stock?"}]}]

for _ in range(10):
    reply = client.models.generate_content(model="mock", contents=contents, config=config)
    if not reply.function_calls:
        print(reply.text)
        break
    results = []
    for call in reply.function_calls:
        result = {"id": call.id, "name": call.name, "response": get_stock(**call.args)}
        results.append({"function_response": result})
    contents += [reply.candidates[0].content, {"role": "user", "parts": results}]
