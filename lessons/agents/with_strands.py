import boto3
from pydantic import BaseModel
from strands import Agent, tool
from strands.models import BedrockModel

BASE_URL = "http://127.0.0.1:8000/mock"


class Stock(BaseModel):
    sku: str
    units: int


@tool
def get_stock(sku: str) -> dict:
    """Units in stock for one product."""
    return {"sku": sku, "units": 17}


session = boto3.Session("any", "any", region_name="us-east-1")
model = BedrockModel(model_id="mock", endpoint_url=BASE_URL, boto_session=session)

agent = Agent(model, tools=[get_stock], callback_handler=None)
print(str(agent("How many of A7 are in stock?")).strip())

typed = Agent(model, tools=[get_stock], callback_handler=None, structured_output_model=Stock)
print(repr(typed("How many of B2 are in stock?").structured_output))
