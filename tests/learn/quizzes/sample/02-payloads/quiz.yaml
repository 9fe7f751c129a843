checkpoints:
  - id: wire
    title: On the wire
    questions:
      - id: swapped
        kind: match
        passage: ids
        scenario: swapped-ids
        dialect: openai-chat
        request: 2
        prompt: Which call does each result answer?
        explanation: Only the id counts.
      - id: stray
        kind: fault
        passage: ids
        scenario: wrong-id
        dialect: anthropic
        request: 2
        rule: orphan-result
        prompt: Which part answers nothing?
        explanation: No call has this id.
      - id: reply
        kind: write
        passage: ids
        scenario: round-trip
        dialect: openai-chat
        request: 2
        missing: results
        prompt: Write the result.
        explanation: A tool message under the id of the call.
