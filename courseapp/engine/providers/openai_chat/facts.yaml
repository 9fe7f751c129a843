# Inline Markdown for the rows of lessons/dialects.yaml. A row left out is read from the codec.
model-role: '`assistant`'
server-history: none
parallel-off: '`parallel_tool_calls: false`'
strict-switch: '`strict: true`'
strict-objects: required
strict-optional: none; allow `null` instead
strict-bounds: allowed
strict-recursion: allowed
strict-one-of: refused; use `anyOf`
strict-size: 5,000 properties, 10 levels
call: '`tool_calls`'
result: '`"role": "tool"`'
result-type: a string, or text parts
result-error: no flag; say so in the text
parallel-results: three messages
reasoning: nothing on OpenAI; `reasoning_content` or `extra_content` on some compatible servers
reasoning-dropped: a 400 on DeepSeek, Kimi and Gemini 3
stream-fragment: '`function.arguments`'
stream-key: '`index`'
stream-end: '`[DONE]`'
reasoning-counted: 'yes'
error-type: '`error.type`'
error-class: '`BadRequestError`'
