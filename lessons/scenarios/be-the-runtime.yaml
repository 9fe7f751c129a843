title: Be the runtime
summary: The model has made two calls, and only you can answer them. Tell it that A7 has 12 units and C9 has 35.
lesson: round-trip
order: 60
try:
  - Write a result for each call, with its id, and send them. Words or JSON will do.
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
  - {label: The result for A7 gives 12, check: reports, about: A7, value: "12"}
  - {label: The result for C9 gives 35, check: reports, about: C9, value: "35"}
  - {label: The model answers from them, check: answered}
