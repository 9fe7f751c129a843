# Inline Markdown for the rows of lessons/dialects.yaml. A row left out is read from the codec.
model-role: '`assistant`'
server-history: none
choice-none: does not exist
parallel-off: no switch
strict-switch: '`toolSpec.strict`'
strict-objects: unverified
strict-optional: unverified
strict-bounds: refused on Claude
strict-recursion: unverified
strict-one-of: unverified
strict-size: as Anthropic, on Claude
call: '`toolUse`'
result: '`toolResult`'
result-type: a list of blocks
result-error: '`status: "error"`, on some models'
parallel-results: one user message of three blocks
reasoning: the `reasoningContent` block
reasoning-dropped: unverified
stream-fragment: '`delta.toolUse.input`'
stream-key: '`contentBlockIndex`'
reasoning-counted: unverified
error-type: the header `x-amzn-ErrorType`
error-class: '`ValidationException`'
