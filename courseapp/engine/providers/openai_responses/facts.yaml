# Inline Markdown for the rows of lessons/dialects.yaml. A row left out is read from the codec.
model-role: '`assistant`'
server-history: '`previous_response_id` or `conversation`, still billed as input'
parallel-off: '`parallel_tool_calls: false`'
strict-switch: '`strict: true`; also tried when left out'
strict-objects: required
strict-optional: none; allow `null` instead
strict-bounds: allowed
strict-recursion: allowed
strict-one-of: refused; use `anyOf`
strict-size: 5,000 properties, 10 levels
call: '`function_call`'
result: '`function_call_output`'
result-type: a string, or content parts
result-error: no flag; say so in the text
parallel-results: three items
reasoning: the `reasoning` item
reasoning-dropped: reported as a 400 if the call keeps its item id; also recorded as accepted
stream-fragment: '`delta`'
stream-key: '`output_index`'
stream-end: '`response.completed`, or `response.incomplete` if cut off'
reasoning-counted: 'yes'
error-type: '`error.type`'
error-class: '`BadRequestError`'
