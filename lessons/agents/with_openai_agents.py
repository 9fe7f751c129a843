import asyncio

from agents import Agent, OpenAIResponsesModel, Runner, function_tool, set_tracing_disabled
from openai import AsyncOpenAI
from pydantic import BaseModel

BASE_URL = "http://127.0.0.1:8000/mock"

# Traces would go to OpenAI, whatever the base URL.
set_tracing_disabled(True)


class Stock(BaseModel):
    sku: str
    units: int


@function_tool
def get_stock(sku: str) -> dict:
    """Units in stock for one product."""
    return {"sku": sku, "units": 17}


async def main():
    client = AsyncOpenAI(base_url=f"{BASE_URL}/v1", api_key="any")
    agent = Agent(name="Shop", model=OpenAIResponsesModel("mock", client), tools=[get_stock])
    print((await Runner.run(agent, "How many of A7 are in stock?")).final_output)

    typed = agent.clone(output_type=Stock)
    print(repr((await Runner.run(typed, "How many of B2 are in stock?")).final_output))


asyncio.run(main())
