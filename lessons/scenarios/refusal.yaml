title: The model declines
summary: The status is 200, and the reply holds neither a call nor an answer.
lesson: the-loop-in-production
order: 37
try:
  - Find the refusal in the reply, in each dialect.
  - Be the model, and make the call that it would not.
notice:
  - On OpenAI the stop reason looks normal, and the refusal has a field of its own.
  - The same request would be declined again, so the loop does not retry.
settings:
  model: mock-refusal
  tools: [get_stock]
script:
  - say: Is A7 in stock?
