from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from pydantic import BaseModel

BASE_URL = "http://127.0.0.1:8000/mock"


class Stock(BaseModel):
    sku: str
    units: int


def get_stock(sku: str) -> dict:
    """Units in stock for one product."""
    return {"sku": sku, "units": 17}


model = ChatOpenAI(model="mock", base_url=f"{BASE_URL}/v1", api_key="any")

agent = create_agent(model, [get_stock]).with_config(recursion_limit=20)
print(agent.invoke({"messages": "How many of A7 are in stock?"})["messages"][-1].text)

typed = create_agent(model, [get_stock], response_format=Stock).with_config(recursion_limit=20)
print(repr(typed.invoke({"messages": "How many of B2 are in stock?"})["structured_response"]))
