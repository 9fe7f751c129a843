title: A 500 from the provider
summary: The provider fails on a sound request, and the same request then works.
lesson: the-loop-in-production
order: 32
try:
  - Compare request 1 with request 2.
  - Switch dialect to read each provider’s envelope.
notice:
  - Nothing was added to the transcript and no tool ran, so a retry is safe.
settings:
  model: mock-server-error
  tools: [get_stock]
script:
  - say: Is A7 in stock?
