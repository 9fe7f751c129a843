title: A result with the wrong id
summary: One character of an id changes on its way back.
lesson: round-trip
order: 40
try:
  - Switch dialect to read each provider’s reaction.
  - Edit the request and mend the id by hand.
notice:
  - One mistake makes two faults, a call with no result and a result with no call.
settings:
  tools: [get_stock]
script:
  - say: Is A7 in stock?
  - {tamper: change-id, before_request: 2}
