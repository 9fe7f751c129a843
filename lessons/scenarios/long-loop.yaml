title: A longer conversation
summary: Calls that depend on each other, then two follow-up questions.
lesson: round-trip
order: 20
try:
  - Ask another question and watch the token meter.
notice:
  - The tracking number comes from the first result, so those two calls cannot be parallel.
  - Every request carries the whole conversation, so each costs more than the last.
settings:
  tools: [get_stock, get_order, track_shipment]
script:
  - say: Track the shipment for order 1042.
  - say: Is A7 in stock?
  - say: Track the shipment for order 1043.
