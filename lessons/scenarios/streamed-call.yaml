title: A call in fragments
summary: Streamed arguments arrive in pieces that break anywhere.
lesson: reading-the-reply
order: 20
try:
  - Select the model’s first reply and replay its stream.
  - Switch to Gemini, where a call arrives whole.
notice:
  - A fragment is not JSON. Join them by index and parse once, at the end.
settings:
  tools: [get_stock]
  stream: true
script:
  - say: Are A7 and B2 in stock?
