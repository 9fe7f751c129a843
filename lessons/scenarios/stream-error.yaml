title: An error in mid-stream
summary: The reply starts with status 200, and then an event says that it has failed.
lesson: the-loop-in-production
order: 36
try:
  - Select the first reply and read its last event, in each dialect.
notice:
  - The status went out before the failure, so it cannot report it.
  - An SDK retries only before the stream starts. This retry is your loop’s job.
settings:
  model: mock-stream-error
  tools: [get_stock]
  stream: true
script:
  - say: Is A7 in stock?
