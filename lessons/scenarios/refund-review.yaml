title: A refund waits for you
summary: The call pauses until a person accepts, edits, answers or rejects it.
lesson: your-runtime
order: 70
try:
  - Accept, edit the amount, respond or reject. Rewind to try another.
  - Once it is refunded, ask for the same refund again.
notice:
  - The model never sees the review, only the result. After an edit, the result has to say so.
  - Edited arguments are validated and authorized again.
settings:
  tools: [refund_order]
script:
  - say: Refund 18 on order 1043.
  - review: accept
