title: One round trip
summary: One question, one call, one result and an answer.
lesson: round-trip
order: 10
try:
  - Select request 1, then request 2, and compare them.
  - Switch dialect and find the call id in each.
notice:
  - Request 2 is request 1 plus two messages.
  - The model never runs the tool. It asks, and your runtime decides.
settings:
  tools: [get_stock]
script:
  - say: Is A7 in stock?
