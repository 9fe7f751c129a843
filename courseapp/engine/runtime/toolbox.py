"""The shop's tools: what is declared to the model, and what stands behind each name."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from courseapp.engine.runtime import shop
from courseapp.engine.runtime.config import Config, ToolConfig


class _Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class _Product(_Arguments):
    sku: str = Field(
        description="Product code: A7 (kettle), B2 (teapot) or C9 (mug)", pattern="^[A-Z][0-9]+$"
    )


class _Order(_Arguments):
    order_id: str = Field(description="Order number, such as 1042", pattern="^[0-9]+$")


class _Parcel(_Arguments):
    tracking_number: str = Field(
        description="From the order, such as TRK-10001", pattern="^TRK-[0-9]+$"
    )


class _Refund(_Order):
    amount: Annotated[float, Field(ge=0.01)] | SkipJsonSchema[None] = Field(
        None, description="In pounds. Leave out to refund in full"
    )


@dataclass(frozen=True, slots=True)
class ShopTool:
    run: Callable[..., shop.ToolOutput]
    arguments: type[BaseModel]
    description: str
    latency_ms: int
    timeout_ms: int
    # Which decorator guards it. Only tools that change an order have one.
    guard: Literal["sync", "async"] | None = None


SHOP_TOOLS = {
    tool.run.__name__: tool
    for tool in (
        ShopTool(shop.get_stock, _Product, "Units of a product in stock.", 40, 1000),
        ShopTool(
            shop.get_order,
            _Order,
            "An order's status, product, total and tracking number.",
            30,
            1000,
        ),
        ShopTool(
            shop.track_shipment, _Parcel, "Where a shipment is, and when it arrives.", 90, 1500
        ),
        ShopTool(shop.refund_order, _Refund, "Refund an order.", 60, 2000, "sync"),
        ShopTool(shop.cancel_order, _Order, "Cancel an order before it ships.", 50, 2000, "async"),
    )
}


@cache
def declare(name: str) -> ToolConfig:
    tool = SHOP_TOOLS[name]
    generated = tool.arguments.model_json_schema()
    # Titles and null defaults tell a model nothing, and are billed on every request.
    properties = {
        field: {"type": schema["type"]}
        | {key: value for key, value in schema.items() if key not in ("title", "default")}
        for field, schema in generated["properties"].items()
    }
    parameters = {
        "type": "object",
        "properties": properties,
        "required": generated["required"],
        "additionalProperties": False,
    }
    return ToolConfig(name=name, description=tool.description, parameters=json.dumps(parameters))


def shop_tool(tool: ToolConfig) -> ShopTool | None:
    """Return the shop's tool, or None for a learner's own, which only returns its sample."""
    return SHOP_TOOLS.get(tool.name) if tool.sample is None else None


DEFAULT_CONFIG = Config(tools=tuple(map(declare, SHOP_TOOLS)))
