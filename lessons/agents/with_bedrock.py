import botocore.session

BASE_URL = "http://127.0.0.1:8000/mock"
TOOL = {"name": "get_stock", "description": "Units in stock for one product."}
SCHEMA = {"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]}


def get_stock(sku: str) -> dict:
    """Units in stock for one product."""
    return {"sku": sku, "units": 17}


client = botocore.session.get_session().create_client(
    "bedrock-runtime",
    endpoint_url=BASE_URL,
    region_name="us-east-1",
    aws_access_key_id="any",
    aws_secret_access_key="any",
)
config = {"tools": [{"toolSpec": {**TOOL, "inputSchema": {"json": SCHEMA}}}]}
messages = [{"role": "user", "content": [{"text": "How many of A7 are in stock?"}]}]

for _ in range(10):
    reply = client.converse(modelId="mock", messages=messages, toolConfig=config)
    turn = reply["output"]["message"]
    if reply["stopReason"] != "tool_use":
        print("".join(block.get("text", "") for block in turn["content"]))
        break
    results = []
    for call in (block["toolUse"] for block in turn["content"] if "toolUse" in block):
        content = [{"json": get_stock(**call["input"])}]
        results.append({"toolResult": {"toolUseId": call["toolUseId"], "content": content}})
    messages += [turn, {"role": "user", "content": results}]
