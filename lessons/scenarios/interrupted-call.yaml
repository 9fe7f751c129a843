title: A crash between call and result
summary: The call was saved and its result was not. Then the customer writes again.
lesson: the-loop-in-production
order: 50
try:
  - Edit the request and add an error result that says the call did not complete.
notice:
  - The stored conversation is now broken for good, unless something repairs it on loading.
settings:
  tools: [get_stock]
script:
  - say: Is A7 in stock?
  - {tamper: interrupt, before_request: 2}
