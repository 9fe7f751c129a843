title: A result that is far too big
summary: One tool returns its whole audit log, and every later request pays for it.
lesson: the-loop-in-production
order: 10
try:
  - Ask another question and watch the token meter.
notice:
  - A result is billed again on each request that follows. Trim it before you append it.
settings:
  tools:
    - {name: get_order, fault: huge}
    - get_stock
script:
  - say: What is the status of order 1042?
  - say: Is A7 in stock?
