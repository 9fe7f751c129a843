# The rows of the tables that compare dialects. A row's id is also its name in prose: {{result-id}}.
# Its values are in each provider's facts.yaml, under courseapp/engine/providers/.
tables:
  - id: requests
    title: Requests
    rows:
      - {id: endpoint, label: POST to}
      - {id: history, label: The conversation}
      - {id: model-role, label: The model’s role}
      - {id: max-tokens, label: Output limit}
      - {id: server-history, label: History on the server}

  - id: declarations
    title: Declaring a tool
    rows:
      - {id: tool-path, label: The tool is at}
      - {id: schema, label: Its schema}
      - {id: name-characters, label: Characters in a name}
      - {id: name-length, label: Longest name}

  - id: choice
    title: Choosing tools
    rows:
      - {id: tool-choice, label: The field}
      - {id: choice-auto, label: The model decides}
      - {id: choice-required, label: Must call something}
      - {id: choice-named, label: Must call get_stock}
      - {id: choice-none, label: No calls}
      - {id: parallel-off, label: One call at a time}

  - id: strict
    title: Strict mode
    rows:
      - {id: strict-switch, label: To turn it on}
      - {id: strict-objects, label: Every object closed}
      - {id: strict-optional, label: Optional properties}
      - {id: strict-bounds, label: Bounds on numbers}
      - {id: strict-recursion, label: Recursive schemas}
      - {id: strict-one-of, label: oneOf}
      - {id: strict-size, label: Size}

  - id: calls
    title: The call
    rows:
      - {id: call, label: What marks it}
      - {id: call-path, label: Where the reply has it}
      - {id: call-id, label: The id to quote}
      - {id: arguments, label: Arguments}
      - {id: arguments-type, label: They travel as}

  - id: results
    title: The result
    rows:
      - {id: result, label: What marks it}
      - {id: result-id, label: Quotes the id in}
      - {id: result-content, label: The output goes in}
      - {id: result-type, label: It travels as}
      - {id: result-error, label: To flag an error}
      - {id: parallel-results, label: Three results are}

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
      - {id: reasoning, label: What to echo}
      - {id: reasoning-dropped, label: If it is dropped}

  - id: streams
    title: Streams
    rows:
      - {id: stream-type, label: Framing}
      - {id: stream-fragment, label: Arguments arrive in}
      - {id: stream-key, label: Join fragments by}
      - {id: stream-end, label: It ends with}

  - id: usage
    title: Usage
    rows:
      - {id: input-tokens, label: Input}
      - {id: output-tokens, label: Output}
      - {id: reasoning-counted, label: Output includes reasoning}
      - {id: cached-tokens, label: Read from the cache}
      - {id: cached-counted, label: Input includes cached}

  - id: errors
    title: Errors
    rows:
      - {id: error-path, label: The message is at}
      - {id: error-type, label: The kind of error}
      - {id: error-class, label: A 400 in Python}
