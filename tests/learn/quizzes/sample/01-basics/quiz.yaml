checkpoints:
  - id: pair
    title: A pair
    questions:
      - id: memory
        kind: single
        passage: state
        prompt: Where is the conversation kept?
        options:
          - {id: transcript, text: In the transcript, right: true, why: It is resent whole.}
          - {id: provider, text: At the provider, why: The API keeps nothing.}
          - {id: weights, text: no, why: A request trains nothing.}
      - id: bill
        kind: number
        passage: cost
        prompt: How many tokens are billed?
        answer: 42500
        unit: tokens
        mistakes:
          - {id: last-only, value: 8000, why: That is the last request alone.}
        hint: Add the requests up.
        explanation: Every request is billed in full.
  - id: trio
    title: A trio
    questions:
      - id: jobs
        kind: multiple
        passage: state
        prompt: Which does the runtime do?
        options:
          - {id: validate, text: Check the arguments, right: true, why: A schema is advice.}
          - {id: execute, text: Run the tool, right: true, why: The model only asks.}
          - {id: mint, text: Make up the call id, why: The id arrives with the call.}
      - id: gates
        kind: order
        passage: state
        prompt: Put the gates in order.
        items:
          - {id: parse, text: Parse}
          - {id: validate, text: Validate, why: A schema cannot check a string.}
          - {id: authorize, text: Authorize}
        hint: Each needs the one before.
        explanation: Text becomes a value first.
      - id: price
        kind: number
        passage: cost
        prompt: What does it cost?
        answer: 0.125
        tolerance: 0.005
        unit: dollars
        hint: Multiply.
        explanation: Tokens times price.
        show: {scenario: round-trip, show: usage, dialect: anthropic}
