# Inline Markdown for the rows of lessons/dialects.yaml. A row left out is read from the codec.
model-role: '`model`'
server-history: only in the separate Interactions API
name-characters: '`A-Za-z0-9_.:-`, starting with a letter or `_`'
parallel-off: no switch
strict-switch: no such field; the nearest are the modes `ANY` and `VALIDATED`
strict-objects: does not apply
strict-optional: does not apply
strict-bounds: does not apply
strict-recursion: does not apply
strict-one-of: does not apply
strict-size: does not apply
call: '`functionCall`'
result: '`functionResponse`'
result-type: an object
result-error: an `error` key in `response`
parallel-results: one user turn of three parts
reasoning: the `thoughtSignature` beside the call
reasoning-dropped: a 400 from Gemini 3 on
stream-fragment: one whole part
stream-key: their order
stream-end: a chunk with `finishReason`
reasoning-counted: no; add `thoughtsTokenCount`
error-type: '`error.status`'
error-class: '`ClientError`'
