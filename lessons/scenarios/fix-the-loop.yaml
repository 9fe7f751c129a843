title: The agent that never answers
summary: It looks the product up again and again, and the customer hears nothing.
lesson: declaring-tools
order: 40
try:
  - Read request 1 for anything that stops the model from answering.
  - Change the settings and run again from the start.
notice:
  - A bigger budget only buys more of the same.
settings:
  tools: [get_stock, get_order]
  tool_choice: required
  forced_tool: get_stock
  step_budget: 3
script:
  - say: Is C9 in stock?
goals:
  - {label: get_stock runs, check: ran, value: get_stock}
  - {label: The answer gives the 27 units in stock, check: says, value: "27"}
