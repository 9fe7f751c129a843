title: A forced tool that never lets go
summary: With tool_choice left on required, the model is not allowed to answer.
lesson: declaring-tools
order: 10
try:
  - In the settings, put tool_choice back to auto, raise the step budget and apply.
notice:
  - The model had what it needed after one call. The request obliged it to call again.
  - Only the step budget ends the loop.
settings:
  tools: [get_stock]
  tool_choice: required
  step_budget: 4
script:
  - say: Is A7 in stock?
