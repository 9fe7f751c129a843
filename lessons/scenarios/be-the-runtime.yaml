title: Be the runtime
summary: The model has made two calls, and only you can answer them. Tell it that A7 has 12 units and C9 has 35.
lesson: round-trip
order: 60
try:
  - Write a result for each call, with its id, and send them.
  - Do it again in another dialect.
notice:
  - The model believes whatever you write.
settings:
  tools: [get_stock]
  manual: true
script:
  - say: Are A7 and C9 in stock?
goals:
  - {label: You write the results yourself, check: keeps, value: manual}
  - {label: The model calls get_stock, check: called, value: get_stock}
  - {label: The answer gives A7’s 12 units, check: says, value: A7 has 12}
  - {label: The answer gives C9’s 35 units, check: says, value: C9 has 35}
