title: A call cut short
summary: The token limit ends the reply in the middle of a call, so the runtime asks again with more room.
lesson: reading-the-reply
order: 30
try:
  - Select the model’s first reply and compare OpenAI Chat with Anthropic.
notice:
  - Where arguments are an object, a cut-off call can look complete. Only the stop reason tells.
  - The cut-off reply is thrown away, and never reaches the transcript.
settings:
  tools: [refund_order]
  max_tokens: 12
script:
  - say: Refund 18 on order 1043.
  - change: {max_tokens: 200}
  - review: accept
