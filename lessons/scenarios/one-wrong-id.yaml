title: One wrong id among three
summary: Three results come back, and one quotes an id that no call has.
lesson: round-trip
order: 65
try:
  - Point at each result's id, and find the one that lights up no call.
notice:
  - One changed id makes two faults, a call with no result and a result with no call.
settings:
  tools: [get_stock]
script:
  - say: Are A7, B2 and C9 in stock?
  - {tamper: change-id, before_request: 2}
