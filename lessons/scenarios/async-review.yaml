title: Reviewing an async tool
summary: cancel_order is a coroutine, guarded by human_in_the_loop_async.
lesson: your-runtime
order: 80
try:
  - Respond in your own words, and read what the model makes of it.
notice:
  - The interrupt and the decisions are the same as for a plain function.
settings:
  tools: [cancel_order]
script:
  - say: Cancel order 1044.
  - review: accept
