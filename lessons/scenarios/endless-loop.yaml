title: A model that never stops
summary: The model keeps calling, and the step budget ends the run.
lesson: the-loop-in-production
order: 20
try:
  - Double the step budget, run again and compare the totals.
notice:
  - Twice the steps cost more than twice the tokens.
settings:
  model: mock-loop
  tools: [get_stock]
  step_budget: 5
script:
  - say: Is A7 in stock?
