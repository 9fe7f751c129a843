title: A full context window
summary: This model reads 1,000 tokens, and one result is bigger than that.
lesson: the-loop-in-production
order: 33
try:
  - Retry the request, and see that nothing changes.
  - Edit the JSON and cut the audit log out of the result.
notice:
  - It is a 400, like a broken transcript, and only a shorter request cures it.
  - Shorten the result and keep it. Without it, its call has no answer.
settings:
  model: mock-small-context
  tools: [{name: get_order, fault: huge}]
script:
  - say: What is the status of order 1042?
