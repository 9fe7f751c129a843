from pydantic import BaseModel
from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

BASE_URL = "http://127.0.0.1:8000/mock"


class Stock(BaseModel):
    sku: str
    units: int


def get_stock(sku: str) -> dict:
    """Units in stock for one product."""
    return {"sku": sku, "units": 17}


provider = OpenAIProvider(base_url=f"{BASE_URL}/v1", api_key="any")
agent = Agent(OpenAIChatModel("mock", provider=provider), tools=[get_stock])

print(agent.run_sync("How many of A7 are in stock?").output)
print(repr(agent.run_sync("How many of B2 are in stock?", output_type=Stock).output))
