title: Reasoning that must go back
summary: A reasoning model attaches state to its call, and wants it returned untouched.
lesson: reading-the-reply
order: 40
try:
  - Find the reasoning in the first reply on Responses, Anthropic and Gemini.
  - Rewind to just before request 2, edit the signature out, and send.
notice:
  - Echo the model’s whole turn. Rebuilding it from the call alone loses the state.
settings:
  model: mock-reasoning
  tools: [get_stock]
script:
  - say: Is A7 in stock?
