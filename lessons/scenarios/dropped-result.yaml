title: A missing result
summary: Three calls go out and only two results come back.
lesson: round-trip
order: 50
try:
  - Retry the request unchanged, then send another message.
  - Undo, and run on.
notice:
  - Every call needs a result, even a call that failed.
  - The fault is in the transcript, so every later request fails too.
settings:
  tools: [get_stock]
script:
  - say: Are A7, B2 and C9 in stock?
  - {tamper: drop-result, before_request: 2}
