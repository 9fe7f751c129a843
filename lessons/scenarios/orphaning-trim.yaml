title: A trim that orphans a result
summary: Keeping only the last few messages cuts between a call and its result.
lesson: the-loop-in-production
order: 40
try:
  - Look at the first message of the refused request.
  - Undo, then edit the request to trim at a user message.
notice:
  - A call and its results are one unit. Keep both or drop both.
settings:
  tools: [get_stock, get_order]
script:
  - say: What is the status of order 1042?
  - say: Is A7 in stock?
  - {tamper: trim, before_request: 4}
