"""The shop behind the demo tools. Its functions are pure: a write returns a `Change`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from courseapp.engine.runtime.config import User
from courseapp.engine.runtime.events import Change, Event, Executed
from courseapp.engine.wire.transcript import JSONObject


class ShopError(Exception):
    """The shop's refusal, in words that a model can act on."""


@dataclass(frozen=True, slots=True)
class Product:
    name: str
    units: int
    # Each is in a different warehouse, so parallel look-ups finish out of order.
    latency_ms: int


@dataclass(frozen=True, slots=True)
class Order:
    customer: str
    sku: str
    total: float
    status: str
    tracking_number: str | None = None
    refunded: float = 0


Orders = dict[str, Order]
ToolOutput = tuple[JSONObject, Change | None]

CUSTOMER = "Ada"
PRODUCTS = {
    "A7": Product("kettle", 4, 120),
    "B2": Product("teapot", 0, 30),
    "C9": Product("mug", 27, 70),
}
_OPENING_ORDERS = {
    "1042": Order(CUSTOMER, "A7", 64, "shipped", "TRK-88213"),
    "1043": Order(CUSTOMER, "C9", 18, "delivered", "TRK-70455"),
    "1044": Order(CUSTOMER, "B2", 42, "processing"),
    "2001": Order("Brian", "A7", 320, "delivered", "TRK-51960"),
}
_SHIPMENTS = {
    "TRK-88213": {"status": "in transit", "location": "Exeter depot", "arrives": "Thursday"},
    "TRK-70455": {"status": "delivered", "location": "front porch"},
    "TRK-51960": {"status": "delivered", "location": "reception"},
}


def orders_after(events: Iterable[Event]) -> Orders:
    orders = dict(_OPENING_ORDERS)
    for event in events:
        if isinstance(event, Executed):
            orders = changed(orders, event.change)
    return orders


def changed(orders: Orders, change: Change | None) -> Orders:
    if change is None:
        return orders
    order = replace(orders[change.order_id], status=change.status, refunded=change.refunded)
    return {**orders, change.order_id: order}


def forbidden(user: User, args: JSONObject) -> str | None:
    """Return the reason why this user may not make the call, or None if they may."""
    order_id, parcel = args.get("order_id"), args.get("tracking_number")
    if user == "staff" or not (order_id or parcel):
        return None
    if user == "guest":
        return "orders are only for signed-in customers. Ask the user to sign in."
    for number, order in _OPENING_ORDERS.items():
        is_named = number == order_id or (parcel and parcel == order.tracking_number)
        if is_named and order.customer != CUSTOMER:
            return f"order {number} does not belong to the signed-in customer. Do not retry."
    return None


def get_stock(orders: Orders, sku: str) -> ToolOutput:
    if sku not in PRODUCTS:
        raise ShopError(f"there is no product {sku}.")
    return {"units": PRODUCTS[sku].units}, None


def get_order(orders: Orders, order_id: str) -> ToolOutput:
    order = _find(orders, order_id)
    found: JSONObject = {"status": order.status, "sku": order.sku, "total": order.total}
    if order.tracking_number:
        found["tracking_number"] = order.tracking_number
    if order.refunded:
        found["refunded"] = order.refunded
    return found, None


def track_shipment(orders: Orders, tracking_number: str) -> ToolOutput:
    if tracking_number not in _SHIPMENTS:
        raise ShopError(f"the carrier has no parcel {tracking_number}.")
    return _SHIPMENTS[tracking_number], None


def refund_order(orders: Orders, order_id: str, amount: float | None = None) -> ToolOutput:
    order = _find(orders, order_id)
    if order.refunded:
        raise ShopError(f"order {order_id} has already been refunded. Do not retry.")
    paid = round(amount or order.total, 2)
    if paid > order.total:
        raise ShopError(f"order {order_id} cost only {order.total:g}, so no more can be refunded.")
    paid = int(paid) if paid == int(paid) else paid
    change = Change(order_id=order_id, status="refunded", refunded=paid)
    return {"status": "refunded", "amount": paid}, change


def cancel_order(orders: Orders, order_id: str) -> ToolOutput:
    order = _find(orders, order_id)
    if order.status != "processing":
        raise ShopError(f"order {order_id} is already {order.status}, so it cannot be cancelled.")
    return {"status": "cancelled"}, Change(order_id=order_id, status="cancelled")


def _find(orders: Orders, order_id: str) -> Order:
    if order_id not in orders:
        raise ShopError(f"there is no order {order_id}.")
    return orders[order_id]
