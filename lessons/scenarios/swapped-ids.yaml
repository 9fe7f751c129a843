title: Two ids, swapped
summary: Two results trade ids. The request is accepted, and the answer is wrong.
lesson: round-trip
order: 30
try:
  - Compare the answer with what each tool returned.
  - Undo the swap and run on.
notice:
  - No rule is broken, so no provider can catch this.
  - The results do not name their product. Only the id ties each to its call.
settings:
  tools: [get_stock]
script:
  - say: Are A7, B2 and C9 in stock?
  - {tamper: swap-ids, before_request: 2}
