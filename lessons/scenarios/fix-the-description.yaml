title: The tool that is never called
summary: The agent has a tool for delivery prices, and the model ignores it.
lesson: declaring-tools
order: 50
try:
  - Read the declaration in request 1 as the model would.
  - Improve it in the settings and run again.
notice:
  - Names and descriptions are prompt text. The model has nothing else to go on.
settings:
  tools:
    - name: svc_q2
      description: Internal endpoint, v2.
      parameters: '{"type": "object", "properties": {"to": {"type": "string"}}, "required": ["to"]}'
      sample: '{"price": "4.95", "days": 2}'
script:
  - say: How much is delivery to Falmouth?
goals:
  - {label: The model is left to choose, check: keeps, value: tool_choice}
  - {label: The answer gives the price of 4.95, check: says, value: "4.95"}
