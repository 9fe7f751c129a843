title: A slow stream
summary: Every reply takes four seconds to arrive. Nothing is wrong, so nothing is retried.
lesson: the-loop-in-production
order: 34
try:
  - Select a reply and replay its stream.
notice:
  - Time the gap between events as well as the whole, or a healthy long reply looks like a hang.
  - The tool cannot start until the last fragment of its call is in.
settings:
  model: mock-slow-stream
  tools: [get_stock]
  stream: true
script:
  - say: Is A7 in stock?
