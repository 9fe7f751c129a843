import json
from contextlib import closing

import botocore.session
import pytest
from botocore.validate import validate_parameters

from tests.practice.mock_api.calling import QUESTION, TIDE

TOOLS = {"tools": [{"toolSpec": {"name": TIDE.name, "inputSchema": {"json": TIDE.schema}}}]}
ARN = "arn:aws:bedrock:us-east-1:000000000000:inference-profile/us.vendor.model-v1:0"
ASKED = [{"role": "user", "content": [{"text": QUESTION}]}]


@pytest.fixture
def sdk(server):
    client = botocore.session.get_session().create_client(
        "bedrock-runtime",
        endpoint_url=f"{server.url}/mock",
        region_name="us-east-1",
        aws_access_key_id="x",
        aws_secret_access_key="x",
    )
    with closing(client):
        yield client


def converse(sdk, model, messages):
    reply = sdk.converse(modelId=model, messages=messages, toolConfig=TOOLS)
    del reply["ResponseMetadata"]
    validate_parameters(reply, sdk.meta.service_model.shape_for("ConverseResponse"))
    return reply["output"]["message"]


def answering(turn):
    result = {"toolUseId": turn["content"][-1]["toolUse"]["toolUseId"]}
    result["content"] = [{"json": {"time": "06:10"}}]
    return [*ASKED, turn, {"role": "user", "content": [{"toolResult": result}]}]


@pytest.mark.parametrize("model", [ARN, "mock-reasoning"])
def test_round_trip(sdk, model):
    turn = converse(sdk, model, ASKED)
    assert turn["content"][-1]["toolUse"]["input"] == {"harbour": "Falmouth"}
    assert "06:10" in converse(sdk, model, answering(turn))["content"][-1]["text"]


def test_stream(sdk):
    reply = sdk.converse_stream(modelId="mock-reasoning", messages=ASKED, toolConfig=TOOLS)
    events = list(reply["stream"])
    for event in events:
        validate_parameters(event, sdk.meta.service_model.shape_for("ConverseStreamOutput"))

    deltas = [e["contentBlockDelta"]["delta"] for e in events if "contentBlockDelta" in e]
    arguments = "".join(delta["toolUse"]["input"] for delta in deltas if "toolUse" in delta)
    assert json.loads(arguments) == {"harbour": "Falmouth"}
    assert events[-2] == {"messageStop": {"stopReason": "tool_use"}}


def test_refusal(sdk):
    history = answering(converse(sdk, "mock", ASKED))
    with pytest.raises(
        sdk.exceptions.ValidationException, match="toolConfig field must be defined"
    ):
        sdk.converse(modelId="mock", messages=history)


def test_the_sdks_own_retry_gets_past_a_rate_limit(sdk):
    reply = sdk.converse(modelId="mock-rate-limited", messages=ASKED)
    assert reply["ResponseMetadata"]["RetryAttempts"] == 1
