# What differs between the dialects. A row's id is also its name in prose: {{result-id}}.
# A row without `values` is read from the engine (courseapp/learn/course/probes.py); a value given
# here wins. Values are inline Markdown.
tables:
  - id: requests
    title: Requests
    rows:
      - {id: endpoint, label: POST to}
      - {id: history, label: The conversation}
      - {id: model-role, label: The model’s role}
      - {id: max-tokens, label: Output limit}
      - id: server-history
        label: History on the server
        values:
          openai-chat: none
          openai-responses: "`previous_response_id` or `conversation`, still billed as input"
          anthropic: "`thread`, in beta"
          gemini: only in the separate Interactions API
          bedrock: none

  - id: declarations
    title: Declaring a tool
    rows:
      - {id: tool-path, label: The tool is at}
      - {id: schema, label: Its schema}
      - id: name-characters
        label: Characters in a name
        values:
          gemini: "`A-Za-z0-9_.:-`, starting with a letter or `_`"
      - id: name-length
        label: Longest name
        values:
          openai-responses: unverified; keep to 64

  - id: choice
    title: Choosing tools
    rows:
      - {id: tool-choice, label: The field}
      - {id: choice-auto, label: The model decides}
      - {id: choice-required, label: Must call something}
      - {id: choice-named, label: Must call get_stock}
      - id: choice-none
        label: No calls
        values:
          bedrock: does not exist
      - id: parallel-off
        label: One call at a time
        values:
          openai-chat: "`parallel_tool_calls: false`"
          openai-responses: "`parallel_tool_calls: false`"
          anthropic: "`disable_parallel_tool_use: true`, inside `tool_choice`"
          gemini: no switch
          bedrock: no switch

  - id: strict
    title: Strict mode
    rows:
      - id: strict-switch
        label: To turn it on
        values:
          openai-chat: "`strict: true`"
          openai-responses: "`strict: true`; also tried when left out"
          anthropic: "`strict: true`"
          gemini: no such field; the nearest are the modes `ANY` and `VALIDATED`
          bedrock: "`toolSpec.strict`"
      - id: strict-objects
        label: Every object closed
        values: {openai-chat: required, openai-responses: required, anthropic: required, gemini: does not apply, bedrock: unverified}
      - id: strict-optional
        label: Optional properties
        values:
          openai-chat: none; allow `null` instead
          openai-responses: none; allow `null` instead
          anthropic: allowed
          gemini: does not apply
          bedrock: unverified
      - id: strict-bounds
        label: Bounds on numbers
        values: {openai-chat: allowed, openai-responses: allowed, anthropic: refused, gemini: does not apply, bedrock: unverified}
      - id: strict-recursion
        label: Recursive schemas
        values: {openai-chat: allowed, openai-responses: allowed, anthropic: refused, gemini: does not apply, bedrock: unverified}

  - id: calls
    title: The call
    rows:
      - id: call
        label: What marks it
        values: {openai-chat: "`tool_calls`", openai-responses: "`function_call`", anthropic: "`tool_use`", gemini: "`functionCall`", bedrock: "`toolUse`"}
      - {id: call-path, label: Where the reply has it}
      - {id: call-id, label: The id to quote}
      - {id: arguments, label: Arguments}
      - {id: arguments-type, label: They travel as}

  - id: results
    title: The result
    rows:
      - id: result
        label: What marks it
        values: {openai-chat: '`"role": "tool"`', openai-responses: "`function_call_output`", anthropic: "`tool_result`", gemini: "`functionResponse`", bedrock: "`toolResult`"}
      - {id: result-id, label: Quotes the id in}
      - {id: result-content, label: The output goes in}
      - id: result-type
        label: It travels as
        values:
          openai-chat: a string, or text parts
          openai-responses: a string, or content parts
          anthropic: a string, or blocks
          gemini: an object
          bedrock: a list of blocks
      - id: result-error
        label: To flag an error
        values:
          openai-chat: no flag; say so in the text
          openai-responses: no flag; say so in the text
          anthropic: "`is_error: true`"
          gemini: an `error` key in `response`
          bedrock: '`status: "error"`, on some models'
      - id: parallel-results
        label: Three results are
        values:
          openai-chat: three messages
          openai-responses: three items
          anthropic: one user message of three blocks
          gemini: one user turn of three parts
          bedrock: one user message of three blocks

  - id: stops
    title: Stop reasons
    rows:
      - {id: stop, label: The field}
      - {id: stop-call, label: On a call}
      - {id: stop-end, label: On an answer}
      - {id: stop-length, label: Cut off}

  - id: reasoning
    title: Reasoning state
    rows:
      - id: reasoning
        label: What to echo
        values:
          openai-chat: nothing
          openai-responses: the `reasoning` item
          anthropic: the `thinking` block, with its `signature`
          gemini: the `thoughtSignature` beside the call
          bedrock: the `reasoningContent` block
      - id: reasoning-dropped
        label: If it is dropped
        values:
          openai-chat: does not apply
          openai-responses: a 400, if the call keeps its item id
          anthropic: documented as required; accepted in an October 2026 probe, with the reasoning lost
          gemini: a 400 from Gemini 3 on
          bedrock: unverified

  - id: streams
    title: Streams
    rows:
      - {id: stream-type, label: Framing}
      - id: stream-fragment
        label: Arguments arrive in
        values:
          openai-chat: "`function.arguments`"
          openai-responses: "`delta`"
          anthropic: "`delta.partial_json`"
          gemini: one whole part
          bedrock: "`delta.toolUse.input`"
      - id: stream-key
        label: Join fragments by
        values: {openai-chat: "`index`", openai-responses: "`output_index`", anthropic: "`index`", gemini: their order, bedrock: "`contentBlockIndex`"}
      - id: stream-end
        label: It ends with
        values:
          openai-chat: "`[DONE]`"
          openai-responses: "`response.completed`, or `response.incomplete` if cut off"
          gemini: a chunk with `finishReason`

  - id: usage
    title: Usage
    rows:
      - {id: input-tokens, label: Input}
      - {id: output-tokens, label: Output}
      - id: reasoning-counted
        label: Output includes reasoning
        values: {openai-chat: "yes", openai-responses: "yes", anthropic: "yes", gemini: "no; add `thoughtsTokenCount`", bedrock: unverified}
      - {id: cached-tokens, label: Read from the cache}
      - {id: cached-counted, label: Input includes cached}

  - id: errors
    title: Errors
    rows:
      - {id: error-path, label: The message is at}
      - id: error-type
        label: The kind of error
        values:
          openai-chat: "`error.type`"
          openai-responses: "`error.type`"
          anthropic: "`error.type`"
          gemini: "`error.status`"
          bedrock: the header `x-amzn-ErrorType`
      - id: error-class
        label: A 400 in Python
        values: {openai-chat: "`BadRequestError`", openai-responses: "`BadRequestError`", anthropic: "`BadRequestError`", gemini: "`ClientError`", bedrock: "`ValidationException`"}
