# Inline Markdown for the rows of lessons/dialects.yaml. A row left out is read from the codec.
model-role: '`assistant`'
server-history: '`thread`, in beta'
parallel-off: '`disable_parallel_tool_use: true`, inside `tool_choice`'
strict-switch: '`strict: true`'
strict-objects: required
strict-optional: allowed
strict-bounds: refused
strict-recursion: refused
strict-one-of: refused; use `anyOf`
strict-size: 20 tools, 24 optional and 16 union parameters in a request
call: '`tool_use`'
result: '`tool_result`'
result-type: a string, or blocks
result-error: '`is_error: true`, or `status: "failed"`; never empty'
parallel-results: one user message of three blocks
reasoning: the `thinking` block, with its `signature`
reasoning-dropped: documented as required; accepted in an October 2026 probe, with the reasoning lost
stream-fragment: '`delta.partial_json`'
stream-key: '`index`'
reasoning-counted: 'yes'
error-type: '`error.type`'
error-class: '`BadRequestError`'
