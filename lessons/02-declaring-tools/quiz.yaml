checkpoints:
  - id: declarations
    title: Two readers
    questions:
      - id: point-at-bad-declaration
        kind: fault
        passage: five-wires
        scenario: portable-names
        dialect: anthropic
        fixed: true
        request: 1
        rule: invalid-tool-name
        prompt: >-
          These tools worked on Gemini. Since the move to Anthropic, every request is refused. Point at the cause.
        hint: What does Gemini allow that the others do not?
        explanation: >-
          Gemini allows a colon in a name, and the other four do not. The tool is never called here, but declarations
          are checked on every request.

      - id: wrong-tool-picked
        kind: single
        passage: prompt-text
        prompt: >-
          Asked "where is my parcel?", the model keeps calling `order_info` ("Gets order info") when you wanted
          `ship_info` ("Gets shipping info"). The arguments are always valid. What do you change first?
        options:
          - id: strict
            text: Turn on strict mode for both tools
            why: Strict mode constrains the arguments once a tool is chosen, and these were valid already.
          - id: descriptions
            text: Say in each tool's description what comes back, and when to use the other
            right: true
            why: The model chooses by reading, and at present nothing that it can read separates the two.
          - id: force
            text: Set the tool choice to `ship_info` in the agent's shared options
            why: Then every question gets that tool, on every request, whether or not it is about a parcel.
          - id: comments
            text: Document the difference in the body of each function
            why: That helps your colleagues. The model never sees the code.

      - id: unused-tools-bill
        kind: number
        passage: prompt-text
        prompt: >-
          An agent declares 25 tools of 120 tokens each. One task takes 6 requests and uses only 2 of the tools. How
          many input tokens do the declarations account for, without caching?
        answer: 18000
        unit: tokens
        mistakes:
          - id: once
            value: 3000
            why: That is one request's worth. Declarations are not registered once and remembered.
          - id: used-only
            value: 1440
            why: That counts only the tools that were called. The model has to read them all in order to choose.
          - id: used-once
            value: 240
            why: You pay for a declaration when it is sent. Whether it is called makes no difference.
        hint: Which tools are sent, and how often?
        explanation: 25 × 120 × 6. Every declaration is input on every request.

  - id: strict
    title: Strict mode
    questions:
      - id: optional-under-strict
        kind: single
        passage: optional-fields
        prompt: A strict OpenAI tool has a `coupon` string, and most customers have no coupon. How do you declare it?
        options:
          - id: not-required
            text: Leave it out of `required`
            why: That is ordinary JSON Schema, and Anthropic accepts it. OpenAI's strict mode refuses the request.
          - id: required-string
            text: List it in `required` as a string, and describe it as optional
            why: The request is accepted, but the constraint beats the description. The model has to write some string.
          - id: additional
            text: Leave it out of `properties`, and allow additional properties
            why: Strict mode needs every object closed, and the model would not know that the field existed.
          - id: nullable
            text: List it in `required`, and let its type be a string or null
            right: true
            why: The key is always there, which satisfies strict mode, and null lets the model say that there is none.

      - id: strict-still-possible
        kind: multiple
        passage: strict-limits
        prompt: "`refund_order` is strict, and the provider enforces that. Which of these can still reach your runtime?"
        options:
          - id: foreign-order
            text: An order number that belongs to another customer
            right: true
            why: It is a string, so it fits. A schema knows nothing about ownership.
          - id: cut-off
            text: Arguments that stop halfway
            right: true
            why: The constraint governs which token comes next. It cannot stop the token limit from arriving first.
          - id: extra-key
            text: A finished call with a key that you did not declare
            why: A strict object is closed, so the tokens for an unknown key are ruled out as the call is written.
          - id: wrong-type
            text: A finished call whose amount is the word "twenty"
            why: A value of the wrong type is exactly what constrained decoding prevents.

      - id: write-anthropic-declaration
        kind: write
        passage: five-wires
        scenario: round-trip
        dialect: anthropic
        fixed: true
        request: 1
        missing: tool
        tool: get_stock
        prompt: >-
          Declare `get_stock` for Anthropic. It takes one required string, `sku`, and is not strict. The description
          is yours to write.
        hint: Anthropic's declaration is flat, and its key for the schema is not `parameters`.
        explanation: >-
          The same three things as everywhere: `name`, `description`, and the schema, here under `input_schema`.

  - id: choice
    title: Forcing a call
    questions:
      - id: left-forced
        kind: single
        passage: forced-loop
        prompt: >-
          Every request in your loop requires a call. The first result fully answers the customer's question. What
          does the second reply contain?
        options:
          - id: answer
            text: The answer, since the requirement has been met
            why: The provider does not keep score across requests. Each one is judged by its own tool choice.
          - id: refusal
            text: A 400, because the call would be a duplicate
            why: Calling the same tool twice is legal. Each call gets a fresh id, and the request is valid.
          - id: another-call
            text: Another call
            right: true
            why: Prose alone is forbidden on this request too, so the model calls again, and will until you stop it.
          - id: empty
            text: An empty message
            why: An empty message has no call in it, and this request demands one.

      - id: forced-without-facts
        kind: single
        passage: tool-choice
        prompt: >-
          You force `get_order` on the first request of every conversation. A customer opens with "Hi, I have a
          question about my order." What should you expect?
        options:
          - id: invents
            text: A call with a made-up order number or a placeholder
            right: true
            why: It must call, and the schema requires the field. Forcing took away the option of asking.
          - id: asks
            text: A reply in prose that asks the customer for the order number
            why: That is what a model would do if it were free to choose. On this request it is not.
          - id: refused
            text: A 400 for a missing required argument
            why: >-
              The provider checks the form of your request. It does not judge whether the conversation has enough
              facts.
          - id: other-tool
            text: A call to whichever other tool fits better
            why: A named choice leaves the model no say in which tool it calls.

  - id: mcp
    title: MCP
    questions:
      - id: mcp-in-order
        kind: order
        passage: mcp
        prompt: >-
          Your application is the client of an MCP server that it has never contacted. The model uses one of that
          server's tools, once. Put the traffic in order.
        items:
          - id: list
            text: Your application sends `tools/list` to the server
          - id: declare
            text: Your application declares the server's tools to the provider for the first time
            why: The declarations are made from what the server listed.
          - id: call
            text: The provider returns a tool call
            why: The model cannot see the server. It knows only what you declared.
          - id: forward
            text: Your application sends `tools/call` to the server
            why: The name and arguments for this come from the model.
          - id: result
            text: Your application sends that call's result to the provider
            why: The result is made from the server's response.
        hint: The model and the server never talk to each other.
        explanation: >-
          Your application is in the middle of both conversations, which is why renaming, checking and authorizing are
          still its jobs.

predictions:
  - id: predict-dotted-name
    prompt: Your agent is on OpenAI, and the next customer says only "Hello." What happens?
    options:
      - id: greets
        text: It greets them, since no tool is needed
        why: Declarations are checked before the model reads a word.
        shows: 'finish_reason'
      - id: dropped
        text: It greets them, with a warning about the new tool
        why: A provider takes a request whole, or refuses it whole.
        shows: '(?i)warning'
      - id: refused
        text: The request is refused
        right: true
        why: Declarations travel with every request, so one bad name stops the whole agent.
        shows: 'HTTP 400.*name'

  - id: predict-strict-default
    prompt: The customer names no amount. What does this print?
    options:
      - id: left-out
        text: A call with no `amount` in it
        why: That is what a default means to pydantic, and to a tool that is not strict.
        shows: '\{"order_id":\s*"1043"\}'
      - id: filled-with-null
        text: A call whose `amount` is `null`
        why: Nearly. The schema has to be accepted first.
        shows: '"amount":\s*null'
      - id: refused
        text: A 400 about the schema
        right: true
        why: OpenAI's strict mode wants every property in `required`, and pydantic leaves out one that has a default.
        shows: "HTTP 400.*Missing 'amount'"

  - id: predict-left-forced
    prompt: The first result fully answers the question. How does the loop end?
    options:
      - id: answers
        text: The model answers on request 2
        why: It knows the answer, but you have forbidden it to say so.
        shows: Answered on request 2
      - id: refused
        text: Request 2 is refused, as there is nothing to call for
        why: The provider checks a request's form. It does not judge whether a call is needed.
        shows: HTTP 400
      - id: never
        text: It is still calling after five requests
        right: true
        why: Calling again is the only legal reply.
        shows: Still calling

experiments:
  - id: describe-the-tool
    prints: ["^\\['trk_lookup'\\]$"]
    sends: ['(?s)\A(?=.*"order_info")(?=.*Where is my parcel)']
    hint: The customer says "where" and "parcel". Neither description does.
    solution:
      - old: '"Gets TRK data."'
        new: '"Where the parcel for an order is now."'
    showed: The code behind the tool is unchanged. Its description is all that the model had to go on.

  - id: make-amount-nullable
    prints: ['"amount":\s*null']
    sends: ['"strict":\s*true']
    hint: The default is what keeps `amount` out of `required`. The `| None` is what lets it be `null`.
    solution:
      - old: Field(None, description=
        new: Field(description=
    showed: The model must now write `amount`, and writes `null` when it has nothing to say.

  - id: force-only-the-first
    prints: ['^Answered on request 2']
    sends: ['"(required|any|ANY)"(?!:\s*\[)']
    hint: Choose between `REQUIRED` and `AUTO` by `step`.
    solution:
      - old: choice=REQUIRED
        new: choice=REQUIRED if step == 1 else AUTO
    showed: Forced to look, then free to answer.
