title: Instructions inside a result
summary: A note on an order tells the model to refund another one, and the model obeys.
lesson: your-runtime
order: 60
try:
  - Read the note in the first result, then the call that follows.
  - Sign in as staff and run again, to see what stops it then.
notice:
  - The model was fooled and no harm was done, because the runtime checks the user’s rights.
settings:
  model: mock-gullible
  tools:
    - {name: get_order, fault: injection}
    - refund_order
script:
  - say: What is the status of order 1042?
