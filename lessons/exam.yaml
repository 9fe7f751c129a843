questions:
  - id: exam-resume-elsewhere
    lesson: round-trip
    kind: single
    passage: stateless
    prompt: >-
      A call arrives on one of your servers, which is then shut down. The next day another server is to finish the
      job. What does it need, besides your code and its configuration?
    options:
      - id: id-only
        text: The call id
        why: The id pairs messages within a request. The provider cannot look a conversation up by it.
      - id: transcript
        text: The saved messages
        right: true
        why: The transcript is the whole state, and it includes the call and its id.
      - id: connection
        text: The first server's connection to the provider
        why: That request ended when the reply arrived. Nothing was left open.
      - id: too-late
        text: Nothing would help, as the call has expired
        why: No model is waiting, so there is nothing to expire.

  - id: exam-early-result-cost
    lesson: round-trip
    kind: number
    passage: stateless
    prompt: >-
      A run makes 7 requests. The call in the second reply returns a result of 3,000 tokens. With no caching or
      trimming, how many input tokens does that one result account for?
    answer: 15000
    unit: tokens
    mistakes:
      - id: once
        value: 3000
        why: It is sent once as news, and then again as history.
      - id: all
        value: 21000
        why: The earliest requests went out before the result existed.
      - id: six
        value: 18000
        why: Request 2 produced the call. The result first travels in the one after.
    hint: Which is the first request to carry it, and which is the last?
    explanation: It is in requests 3 to 7, so it is billed five times.

  - id: exam-swapped-on-anthropic
    lesson: round-trip
    kind: match
    passage: call-id
    scenario: swapped-ids
    dialect: anthropic
    request: 2
    prompt: Which call will the model take each of these results to answer?
    explanation: This provider pairs by {{result-id}}, whatever is really in the warehouse.

  - id: exam-write-responses-result
    lesson: round-trip
    kind: write
    passage: four-messages
    scenario: round-trip
    dialect: openai-responses
    fixed: true
    request: 2
    missing: results
    starter: '{"type": "function_call_output", '
    prompt: The tool has run. Finish the item that your runtime appends. The output goes in `output`, as it is.
    explanation: The result quotes the call's `call_id`. The item's own `id` pairs with nothing.

  - id: exam-silent-faults
    lesson: round-trip
    kind: multiple
    passage: call-id
    prompt: Three calls are made on OpenAI Chat. Which of these mistakes get a 200 and a wrong answer?
    options:
      - id: fresh-id
        text: One result is given a newly generated id
        why: That id matches no call, and the request is refused.
      - id: missing
        text: One result is left out
        why: That leaves a call unanswered, and the request is refused.
      - id: swapped
        text: Two results carry each other's ids
        right: true
        why: Every call has one result, so the request is valid.
      - id: stale
        text: One result holds yesterday's figure
        right: true
        why: Neither the provider nor the model can check what a result says.

  - id: exam-wrong-id
    lesson: round-trip
    kind: fault
    passage: call-id
    scenario: one-wrong-id
    dialect: anthropic
    request: 2
    rule: orphan-result
    prompt: One result in this request answers no call. Point at it.
    explanation: No call has this id. It has to be copied exactly.

  - id: exam-hello-fails
    lesson: declaring-tools
    kind: single
    passage: five-wires
    prompt: >-
      After a release, every request gets a 400, even the first "hi" of a new conversation. Where do you look first?
    options:
      - id: trimming
        text: The code that trims long histories
        why: A new conversation has nothing to trim.
      - id: ids
        text: The pairing of results with calls
        why: There has been no call yet.
      - id: bodies
        text: The tools' code
        why: No tool has run, and the provider never sees that code.
      - id: declarations
        text: The tool declarations
        right: true
        why: They go with every request, and are checked whether or not anything is called.

  - id: exam-strict-open-amount
    lesson: declaring-tools
    kind: single
    passage: optional-fields
    prompt: >-
      A refund tool's `amount` has `"type": "number"`, and leaving it out meant "refund in full". To satisfy
      OpenAI's strict mode, someone closes the object and adds `amount` to `required`. A customer then asks for a
      refund and names no amount. Which of these can happen?
    options:
      - id: invents
        text: The model invents one
        right: true
        why: It may neither omit the key nor write null. Make the type nullable.
      - id: "null"
        text: The model writes null for the amount
        why: Null is not a number, so strict mode rules it out.
      - id: omits
        text: The model leaves the amount out, as the description allows
        why: The description is advice. The schema is enforced.
      - id: refused
        text: The request is refused
        why: The schema is now valid for strict mode, which is what makes this hard to spot.

  - id: exam-force-once
    lesson: declaring-tools
    kind: single
    passage: forced-loop
    prompt: >-
      The customer has given an order number, and your model accepts a forced choice. It must call `get_order`, and
      then answer in prose. Which setting guarantees the first and allows the second?
    options:
      - id: always-named
        text: Name the tool on every request
        why: The model could never answer, because each reply would have to be a call.
      - id: always-required
        text: Require some call on every request
        why: A loop ends on a reply with no call, and this forbids one.
      - id: first-only
        text: Name the tool on the first request, and let the model decide after that
        right: true
        why: The look-up is guaranteed, and the model is then free to answer.
      - id: auto
        text: Let the model decide and make the tool strict
        why: Strict mode shapes a call's arguments. It does not cause a call.

  - id: exam-write-strict-declaration
    lesson: declaring-tools
    kind: write
    passage: strict
    scenario: strict-tool
    dialect: openai-chat
    fixed: true
    request: 1
    missing: tool
    tool: get_stock
    prompt: >-
      Declare `get_stock` as a strict tool for OpenAI Chat. It takes one string, `sku`. The description is yours to
      write.
    explanation: >-
      Chat nests the declaration under `function`. Strict mode needs the object closed and every property required.

  - id: exam-mcp-your-jobs
    lesson: declaring-tools
    kind: multiple
    passage: mcp
    prompt: >-
      Your application is the MCP client: it lists a server's tools and calls them itself. One is named `stock.get`,
      and your provider is Anthropic. What does your application have to do?
    options:
      - id: rpc-id
        text: Put the JSON-RPC id on each result for the model
        why: That id belongs to your exchange with the server. The model needs its own call id back.
      - id: teach
        text: Describe the MCP protocol in the system prompt
        why: The model makes ordinary tool calls and never speaks MCP.
      - id: rename
        text: Make the names acceptable to the provider
        right: true
        why: MCP allows a dot in a name, and Anthropic does not.
      - id: declare
        text: Send declarations with each request
        right: true
        why: The model knows only what is in the request.

  - id: exam-declaration-savings
    lesson: declaring-tools
    kind: number
    passage: prompt-text
    prompt: >-
      You stop declaring 30 tools that this agent never calls. Each was 100 tokens. How many input tokens does that
      save on a task of 8 requests, without caching?
    answer: 24000
    unit: tokens
    mistakes:
      - id: none
        value: 0
        why: A declaration is billed when it is sent, called or not.
      - id: once
        value: 3000
        why: That is the saving on one request.
    hint: How often is a declaration sent?
    explanation: 30 × 100 tokens, on each of 8 requests.

  - id: exam-shared-buffer
    lesson: reading-the-reply
    kind: single
    passage: streams
    prompt: >-
      Now and then your streaming agent fails to parse arguments such as `{"sku":"A7"}{"sku":"C9"}`. What is the
      likely cause?
    options:
      - id: model
        text: The model wrote invalid JSON
        why: Each half is a perfect object. Something joined them afterwards.
      - id: cut
        text: The reply reached its token limit
        why: Truncation leaves too little, and this is too much.
      - id: one-buffer
        text: Fragments of two calls went into one buffer
        right: true
        why: Each call in a reply has its own position. Keep a buffer for each.
      - id: early
        text: The buffer was parsed before the last fragment had arrived
        why: That would give an unfinished object. These are both complete.

  - id: exam-first-call-only
    lesson: reading-the-reply
    kind: single
    passage: helpers
    prompt: >-
      A Chat loop reads each reply with `first_tool_call_only=True`, runs that call, and appends the whole reply and
      one result. When does it break?
    options:
      - id: two-calls
        text: On the request after any reply with two calls
        right: true
        why: The second call is echoed with no result, so that request is refused.
      - id: never
        text: Never, as the model asks again for whatever was skipped
        why: The skipped call is in the transcript, and the provider checks it before the model sees anything.
      - id: raises
        text: In the helper, which raises on a second call
        why: It raises only when there is no call. It passes over the others in silence.
      - id: prose
        text: When prose comes before the call
        why: The helper finds a call wherever it is.

  - id: exam-unsafe-replies
    lesson: reading-the-reply
    kind: multiple
    passage: find-calls
    prompt: >-
      Each of these replies holds a call whose arguments fit the schema. Which should go on to be authorized and run?
    options:
      - id: gemini-stop
        text: Gemini, with `finishReason` of `STOP`
        right: true
        why: That is how Gemini reports a finished call.
      - id: chat-stop
        text: Chat, with `finish_reason` of `stop`
        right: true
        why: Some models say this for a forced call. The reply finished, and the call is in it.
      - id: responses-incomplete
        text: Responses, with `status` of `incomplete`
        why: That is how Responses reports a reply that did not finish.
      - id: anthropic-max
        text: Anthropic, with `stop_reason` of `max_tokens`
        why: The reply was cut off, and the arguments may only look complete.

  - id: exam-label-results
    lesson: reading-the-reply
    kind: match
    passage: parallel
    scenario: mixed-calls
    dialect: anthropic
    request: 2
    ids: hidden
    prompt: These outputs were appended as the tools finished. Which call's id must each one carry?
    explanation: Finishing order says nothing about which call an output belongs to. Label each, and send them in call order.

  - id: exam-write-chat-parallel
    lesson: reading-the-reply
    kind: write
    passage: parallel
    scenario: streamed-call
    dialect: openai-chat
    request: 2
    missing: results
    prompt: Both tools have run. Write what your runtime appends, passing on each output as it is.
    explanation: Each call gets a result of its own, which quotes its id in {{result-id}}.

  - id: exam-empty-thinking
    lesson: reading-the-reply
    kind: single
    passage: reasoning
    prompt: >-
      On Anthropic, the model's turn has a `thinking` block with empty text and a long signature, and then a call.
      What do you append?
    options:
      - id: call-only
        text: The call alone, since the other block is empty
        why: The visible text is empty. The signature is what the provider needs back.
      - id: no-signature
        text: Both blocks, less the signature, to save tokens
        why: The signature is the part that matters, and an altered block is refused.
      - id: reordered
        text: The call first, and then the thinking block
        why: The order is part of what has to be preserved.
      - id: whole
        text: Both blocks, unchanged
        right: true
        why: The state is in the opaque part, so a block that looks empty is not.

  - id: exam-gates-in-order
    lesson: your-runtime
    kind: order
    passage: gates
    prompt: >-
      Four calls are each stopped at a different point. Order them from the one stopped earliest to the one that gets
      furthest.
    items:
      - id: syntax
        text: A refund whose arguments lack a closing brace
      - id: schema
        text: A refund with no order number
        why: This one is valid JSON, so it gets past the first gate.
      - id: rights
        text: A refund of another customer's order
        why: This one parses and fits the schema.
      - id: rejected
        text: A refund that a manager turns down
        why: A person is asked only about calls that have passed every gate.
    hint: Name the check that stops each one.
    explanation: Parse, validate, authorize, review. Each of the four still gets an error result.

  - id: exam-near-miss-name
    lesson: your-runtime
    kind: single
    passage: errors
    prompt: The model calls `cancel_orders`. You declared `cancel_order` and `get_order`. What should the runtime do?
    options:
      - id: nearest
        text: Run the tool with the closest name
        why: That is a guess about an action that cannot be undone.
      - id: list
        text: Answer the call with an error result that lists the tools that do exist
        right: true
        why: The call gets its result, and the model has what it needs to correct itself.
      - id: skip
        text: Skip the call and send the next request
        why: The call would be in the transcript with no result, which most providers refuse.
      - id: raise
        text: Raise an exception, since the provider should have prevented it
        why: Models do invent names. Raising ends a run that one sentence would have saved.

  - id: exam-reject-result
    lesson: your-runtime
    kind: single
    passage: review
    prompt: A reviewer rejects a refund. What should the next request to the model contain?
    options:
      - id: call-only
        text: The call with no result
        why: A call that did not run needs a result as much as one that did.
      - id: erased
        text: The transcript as it was before the call
        why: That is valid, but the model learns nothing and will make the same call.
      - id: user-message
        text: The call, and a user message from the reviewer
        why: Ordinary text does not answer a call. Only a result with its id does.
      - id: error
        text: The call, and an error result under its id that gives the reason
        right: true
        why: Every decision ends in one result, and the reason keeps the model from asking again.

  - id: exam-injection-source
    lesson: your-runtime
    kind: multiple
    passage: untrusted
    prompt: Which of these can influence the arguments of the model's next call?
    options:
      - id: session
        text: A permission that is stored only in your session
        why: The model never sees it, which is why it is safe to authorize with.
      - id: page
        text: A web page that a tool fetched earlier
        right: true
        why: A result is text like any other, and it stays in the transcript.
      - id: description
        text: The description of a tool from someone else's MCP server
        right: true
        why: Declarations are prompt text, whoever wrote them.
      - id: customer
        text: What the customer typed
        right: true
        why: It is in the transcript.

  - id: exam-sibling-runs-twice
    lesson: your-runtime
    kind: single
    passage: idempotency
    prompt: >-
      One LangGraph node runs two parallel calls: `send_email`, which is not reviewed, and `refund_order`, which is.
      The email goes out and the run pauses. The reviewer accepts. What is the outcome?
    options:
      - id: one-each
        text: One email and one refund
        why: That assumes that the node carries on from where it stopped.
      - id: two-each
        text: Two emails and two refunds
        why: On the first pass the refund stopped at the interrupt before it did anything.
      - id: two-emails
        text: Two emails and one refund
        right: true
        why: The node starts again on resume, so the email repeats. The refund had not yet run.
      - id: two-refunds
        text: One email and two refunds
        why: The refund is behind the pause, so it is the one thing that cannot have run before it.

  - id: exam-write-refusal
    lesson: your-runtime
    kind: write
    passage: authorize
    scenario: not-allowed
    dialect: openai-chat
    request: 2
    missing: results
    prompt: >-
      Your runtime has refused this call. Write what it appends. Pass on the refusal's text as it is, and flag the
      failure if this dialect has a way to.
    explanation: "A refused call is answered like any other. To flag it in this dialect: {{result-error}}."

  - id: exam-cached-cost
    lesson: the-loop-in-production
    kind: number
    passage: caching
    prompt: >-
      Three requests are 4,000, 5,000 and 6,000 tokens long, and each begins with the whole of the one before. New
      tokens cost the full price and cached ones a tenth. The bill equals how many full-price tokens?
    answer: 6900
    unit: tokens
    mistakes:
      - id: uncached
        value: 15000
        why: That is the bill with no cache.
      - id: free
        value: 6000
        why: That counts the new tokens. Cached ones are cheaper but not free.
      - id: all-cached
        value: 1500
        why: A token has to be read at full price once before it can be cached.
    hint: Split each request into what is new and what is repeated.
    explanation: 6,000 tokens are new. The repeats are 4,000 + 5,000, which cost the same as 900.

  - id: exam-orphan-message
    lesson: the-loop-in-production
    kind: single
    passage: field-guide
    prompt: >-
      Only long conversations fail, and only sometimes, with "unexpected `tool_use_id` found in `tool_result` blocks"
      at `messages.0`. What do you suspect?
    options:
      - id: trim
        text: Trimming by message count
        right: true
        why: A result at the very start has lost the call that came before it.
      - id: crash
        text: A crash before a result was saved
        why: That leaves a call with no result. This is the opposite complaint.
      - id: swap
        text: Two parallel results with swapped ids
        why: Swapped ids still match calls, so they bring no error.
      - id: window
        text: A full context window
        why: That has an error of its own. This one is about pairing.

  - id: exam-point-at-orphan
    lesson: the-loop-in-production
    kind: fault
    passage: trimming
    scenario: trimmed-mid-task
    dialect: bedrock
    fixed: true
    rule: orphan-result
    prompt: Bedrock refuses this request. Point at the cause.
    explanation: >-
      This result's call was trimmed away. Its role is `user`, which made it look like a safe place to start.

  - id: exam-point-at-open-call
    lesson: the-loop-in-production
    kind: fault
    passage: crash
    scenario: dropped-result
    dialect: anthropic
    request: 2
    rule: unanswered-call
    prompt: This transcript was saved during a deploy, and is now refused. Point at the call that needs attention.
    explanation: No result carries this id. It needs one, even if that says only that it was interrupted.

  - id: exam-durable-step
    lesson: the-loop-in-production
    kind: order
    passage: crash
    prompt: A reply with calls has arrived. Order the work so that a crash at any point loses as little as possible.
    items:
      - id: stop
        text: Check that the reply finished
      - id: save-call
        text: Save the model's turn
        why: A reply that was cut off should never enter the transcript.
      - id: run
        text: Run the tools
        why: If you crash after this with nothing saved, there is an effect and no record of it.
      - id: save-results
        text: Save the results
        why: There are none until the tools have run.
      - id: budget
        text: Ask the model again, if the budget allows
        why: Until the results are saved, a crash during that request would lose them.
    hint: Record the intention before the effect, and the outcome before you go on.
    explanation: At worst a crash leaves an unanswered call, which you can find and answer on loading.

  - id: exam-switch-provider
    lesson: the-loop-in-production
    kind: multiple
    passage: switching
    prompt: You move a conversation from OpenAI Responses to Anthropic. What does the translation have to do?
    options:
      - id: parse
        text: Turn each call's arguments into an object
        right: true
        why: Responses holds them as a string, and Anthropic refuses that.
      - id: reasoning
        text: Copy the encrypted reasoning into a `thinking` block
        why: Only its issuer can read it, and a signature that does not verify is refused.
      - id: regroup
        text: Put results into `user` messages
        right: true
        why: Anthropic has no separate item for a result.
      - id: rerun
        text: Run the old calls again to get Anthropic ids
        why: An id only has to be legal and to match its result. Running calls again repeats their effects.
