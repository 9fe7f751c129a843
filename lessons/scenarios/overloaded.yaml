title: An overloaded provider
summary: The provider has no room for the request. The loop waits, and sends it again.
lesson: the-loop-in-production
order: 31
try:
  - Switch between Anthropic and the others, and compare the status.
notice:
  - Anthropic says 529, which a list of the usual statuses to retry leaves out.
  - Nothing says how long to wait, so the loop backs off by itself.
settings:
  model: mock-overloaded
  tools: [get_stock]
script:
  - say: Is A7 in stock?
