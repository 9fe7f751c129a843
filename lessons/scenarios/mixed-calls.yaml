title: Three different tools at once
summary: One reply asks for stock, a parcel and an order, and the tools finish in another order.
lesson: reading-the-reply
order: 35
try:
  - Point at each call's id to find its result.
  - Turn parallel calls off and count the requests.
notice:
  - The slowest tool was asked for first, so its result arrives last and is still sent first.
settings:
  tools: [get_stock, track_shipment, get_order]
script:
  - say: Is A7 in stock? Track shipment TRK-70455. What is the status of order 1044?
