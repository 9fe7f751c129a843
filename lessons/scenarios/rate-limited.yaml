title: Too many requests
summary: The provider answers 429, and the loop waits and sends the same request again.
lesson: the-loop-in-production
order: 30
try:
  - Compare the refused request with its retry.
notice:
  - A 429 leaves the transcript sound, so a retry works. A 400 would fail for ever.
  - Retry the request alone. Running the tools again would repeat their effects.
settings:
  model: mock-rate-limited
  tools: [get_stock]
script:
  - say: Is A7 in stock?
