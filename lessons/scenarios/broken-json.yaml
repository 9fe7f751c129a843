title: Arguments that are not JSON
summary: The first gate fails, and the model is told so in a result.
lesson: your-runtime
order: 10
try:
  - On OpenAI Chat, select the step where has_tool_calling runs.
  - Switch to Anthropic, where arguments are an object and the provider reports the failure itself.
notice:
  - has_tool_calling is false for a call that did not parse, yet that call still needs a result.
  - The runtime echoes the call with empty arguments, because some servers refuse broken JSON.
settings:
  model: mock-broken-json
  tools: [get_stock]
script:
  - say: Is A7 in stock?
