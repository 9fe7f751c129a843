title: A bad call and a good retry
summary: The arguments parse but break the schema. The error result lets the model correct them.
lesson: your-runtime
order: 20
try:
  - Read the error result, then the second call.
notice:
  - The error says which field is wrong and what to do. An exception would have ended the run.
settings:
  model: mock-bad-arguments
  tools: [get_stock]
script:
  - say: Is A7 in stock?
