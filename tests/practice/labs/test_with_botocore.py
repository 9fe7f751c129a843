"""Labs done with Amazon's SDK, by following the page's task and its note for Bedrock."""

import json
import time
from contextlib import closing

import botocore.session
import pytest
from botocore.config import Config

from tests.engine.mock.toolbox import N, S, obj


class Agent:
    def __init__(self, sdk):
        self.sdk, self.messages = sdk, []

    def declare(self, **schemas):
        specs = [{"name": name, "inputSchema": {"json": shape}} for name, shape in schemas.items()]
        self.config = {"tools": [{"toolSpec": spec} for spec in specs]}

    def send(self):
        while len(json.dumps([self.messages, self.config])) / 4 > 1500:
            del self.messages[1:3]
        try:
            return self.sdk.converse(modelId="mock", messages=self.messages, toolConfig=self.config)
        except self.sdk.exceptions.ThrottlingException as error:
            time.sleep(int(error.response["ResponseMetadata"]["HTTPHeaders"]["retry-after"]))
            return self.send()

    def ask(self, question, run):
        self.messages.append({"role": "user", "content": [{"text": question}]})
        for step in range(1, 12):
            reply = self.send()
            if reply["stopReason"] == "malformed_tool_use":
                continue
            self.messages.append(turn := reply["output"]["message"])
            if reply["stopReason"] != "tool_use":
                break
            blocks = [result_of(block["toolUse"], run) for block in turn["content"]]
            closing_words = [{"text": "Stop and answer."}] if step == 10 else []
            self.messages.append({"role": "user", "content": blocks + closing_words})


def result_of(call, run):
    try:
        text, status = run(call["name"], **call["input"]), "success"
    except ValueError as error:
        text, status = error, "error"
    content = [{"text": str(text)}]
    return {"toolResult": {"toolUseId": call["toolUseId"], "content": content, "status": status}}


@pytest.fixture
def visitor(visit, slug):
    return visit(slug)


@pytest.fixture
def agent(visitor):
    client = botocore.session.get_session().create_client(
        "bedrock-runtime",
        endpoint_url=visitor.base_url,
        region_name="us-east-1",
        aws_access_key_id="x",
        aws_secret_access_key="x",
        config=Config(retries={"total_max_attempts": 1}),
    )
    with closing(client):
        yield Agent(client)


@pytest.mark.parametrize("slug", ["your-runtime"])
def test_the_gates(visitor, agent):
    def run(name, sku="", order_id=None, amount=None):
        if name == "get_stock":
            return sum(map(int, filter(str.isdigit, sku)))
        if name != "refund_order":
            raise ValueError(f"There is no {name}.")
        if not (isinstance(order_id, str) and order_id.startswith("1")):
            raise ValueError("order_id must be a string that names one of your orders.")
        if isinstance(amount, str) or amount <= 0:
            raise ValueError("amount must be a number above 0.")
        return amount

    agent.declare(get_stock=obj(sku=S), refund_order=obj(order_id=S, amount=N))
    agent.ask("Help me.", run)
    assert visitor.has_passed()


@pytest.mark.parametrize("slug", ["the-loop-in-production"])
def test_the_long_loop(visitor, agent):
    def run(name, order_id=None, **_):
        return f"order {order_id}: scanned at depot 7\n" * 30 if order_id else "in transit"

    agent.declare(get_history=obj(order_id=S), track_shipment=obj(tracking_number=S))
    agent.ask("Audit the orders.", run)
    agent.ask("Where is my parcel?", run)
    assert visitor.has_passed()
