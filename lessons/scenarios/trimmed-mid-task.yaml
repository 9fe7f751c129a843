title: Keep the last three messages
summary: A history is cut by counting messages, and the customer's next question is refused.
lesson: the-loop-in-production
order: 65
try:
  - Undo the trim and compare the two requests.
notice:
  - The first message that was kept is a result, and its call is gone.
settings:
  tools: [get_stock, get_order]
script:
  - say: What is the status of order 1042?
  - say: Is A7 in stock?
  - {tamper: trim, before_request: 3}
