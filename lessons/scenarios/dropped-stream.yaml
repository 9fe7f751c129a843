title: A stream that stops mid-call
summary: The stream ends in the middle of a call, with status 200 and no error.
lesson: the-loop-in-production
order: 35
try:
  - Select the first reply and read what had been joined when it stopped.
  - Switch to Gemini, where a call arrives whole or not at all.
notice:
  - No stop reason came. That is the only sign, so check for one.
  - The loop runs nothing from the fragment, and sends the same request again.
settings:
  model: mock-dropped-stream
  tools: [get_stock]
  stream: true
script:
  - say: Is A7 in stock?
