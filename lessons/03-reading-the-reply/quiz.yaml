checkpoints:
  - id: finding
    title: Finding the calls
    questions:
      - id: portable-branch
        kind: single
        passage: find-calls
        prompt: Your loop has to work on all five dialects. When should it run tools?
        options:
          - id: stop-only
            text: When the stop reason is the dialect's value for a tool call
            why: Gemini and Responses have no such value. They report a call just as they report an answer.
          - id: content-and-stop
            text: When the content holds calls and the stop reason shows a normal finish
            right: true
            why: >-
              The content says whether there are calls, and the stop reason says whether the model finished writing
              them.
          - id: content-only
            text: When the content holds calls, whatever the stop reason
            why: That finds every call, including one that was cut off or that the provider marked as unusable.
          - id: no-text
            text: When the reply has no prose in it
            why: A model often says "let me check" and calls in the same reply.

      - id: parsed-in-place
        kind: single
        passage: arguments
        prompt: >-
          On OpenAI Chat, your code sets `call["function"]["arguments"] = json.loads(...)` on the reply, runs the
          tool, and appends the reply and the result. What happens?
        options:
          - id: fine
            text: All is well, since both forms hold the same JSON
            why: They mean the same to you. The provider checks the type of each field that you send.
          - id: next-refused
            text: The tool runs, and the next request is refused
            right: true
            why: The echoed call now has an object where Chat requires a string. Parse into a variable of your own.
          - id: tool-fails
            text: The tool fails, because it was expecting a string
            why: The tool wants parsed values and gets them. Look at what else that assignment changed.
          - id: repeats
            text: The model does not recognise its call, and repeats it
            why: The request has to get past the provider's validator before any model reads it.

      - id: helper-says-false
        kind: multiple
        passage: helpers
        prompt: "`has_tool_calling(message)` is `False`. What might the message be?"
        options:
          - id: prose-and-call
            text: Some prose followed by a good call
            why: The helper looks for calls. Prose beside one makes no difference.
          - id: answer
            text: A final answer in prose
            right: true
            why: This is the usual case, and the one that every loop handles.
          - id: unknown-tool
            text: A well-formed call to a tool that you never declared
            why: The helper does not know your tools. Any call whose arguments parsed counts.
          - id: unparsed
            text: A call whose arguments were not valid JSON
            right: true
            why: It is in `invalid_tool_calls`, which the helper does not count. It is still owed a result.

  - id: parallel
    title: Several at once
    questions:
      - id: label-parallel-results
        kind: match
        passage: parallel
        scenario: mixed-calls
        dialect: bedrock
        request: 2
        ids: hidden
        prompt: >-
          The results were appended as the tools finished, and their ids are blanked here. Which call's id must each
          one carry?
        hint: These are not in call order, so read what each result says.
        explanation: >-
          You could work it out because these tools return different things. Three results from one tool would look
          alike, which is why the id is attached when the tool runs. Put them back in call order before you send them.

      - id: write-parallel-results
        kind: write
        passage: parallel
        scenario: parallel-calls
        dialect: anthropic
        request: 2
        missing: results
        prompt: All three tools have run. Write what your runtime appends, passing on each output as it is.
        hint: In this dialect three results are {{parallel-results}}. Each quotes its call's id in {{result-id}}.
        explanation: >-
          Every call is answered in the same request, here as {{parallel-results}}. Each result carries its call's
          id, and they go in call order.

  - id: streams
    title: Streams and cut-off calls
    questions:
      - id: stream-in-order
        kind: order
        passage: streams
        prompt: A call is arriving in a stream. Order your runtime's work so that it never parses half a call.
        items:
          - id: open
            text: Note the id and the name, and open a buffer for that position
          - id: append
            text: Append each fragment to its buffer
            why: A fragment has only a position. Something must already be filed under it.
          - id: stop
            text: Check that the stop reason shows a normal finish
            why: The stop reason comes after the last fragment.
          - id: parse
            text: Parse the buffer as the call's final arguments
            why: A buffer that parses may still have been cut off, if the parser is forgiving.
          - id: run
            text: Validate, authorize and run the call
            why: There are no arguments to validate until the text has been parsed.
        hint: At what point do you first know that no more text is coming, and that none is missing?
        explanation: Collect, confirm that the model finished, and only then read what it wrote.

      - id: tidy-truncated-call
        kind: single
        passage: truncation
        prompt: >-
          Your SDK's stream helper hands you `refund_order` with `{"order_id": "1042", "amount": 6}`. It passes
          validation. The stop reason is `max_tokens`. What do you do?
        options:
          - id: run
            text: Run it, since arguments that validate must be complete
            why: A forgiving parser turns half a number into a whole, valid, different number.
          - id: strict
            text: Run it if the tool was declared strict
            why: Strict mode shapes each token as it is written. It cannot supply the ones that never were.
          - id: resend
            text: Ask again with the same request
            why: You are right not to run it, but the same limit is likely to cut the same call in the same place.
          - id: retry-higher
            text: Ask again with a higher limit
            right: true
            why: The 6 may be the start of 64. The helper closed the brace, so run nothing and drop the reply.

  - id: reasoning
    title: Echoing the turn
    questions:
      - id: rebuilt-turn
        kind: single
        passage: reasoning
        prompt: >-
          You store each call as a name, arguments and an id, and rebuild the model's turn from those. It worked on
          OpenAI Chat. On Gemini 3, request 1 succeeds and request 2 is refused. Why?
        options:
          - id: signature
            text: The rebuilt call lacks the signature that came beside it
            right: true
            why: OpenAI's Chat returns no reasoning state, so there was nothing to lose. Store the turn whole and echo it.
          - id: expired
            text: The model's reasoning expired on the server between the requests
            why: The server kept nothing. Whatever the model needs to resume was handed to you.
          - id: key-order
            text: Rebuilding changed the order of the keys
            why: The order of keys in a JSON object carries no meaning. Think about what your three fields leave out.
          - id: foreign-id
            text: Gemini does not allow an id on a result
            why: Gemini's ids are optional, and when a call has one you should echo it.

predictions:
  - id: predict-gemini-stop
    prompt: What is in Gemini's reply?
    options:
      - id: no-call
        text: No call, because it did not understand the declaration
        why: A declaration that it could not read would have brought a 400.
        shows: '\A(?!.*functionCall)'
      - id: other-word
        text: A call, with a stop reason such as `FUNCTION_CALL`
        why: It has no such reason to translate yours into.
        shows: 'finishReason\W+\w*CALL'
      - id: plain-stop
        text: A call, with the stop reason `STOP`
        right: true
        why: The call was there all along, and your code was looking at the label.
        shows: 'finishReason\W+STOP.*functionCall'

  - id: predict-invalid-call
    prompt: What does `has_tool_calling(broken)` do?
    options:
      - id: says-true
        text: Returns `True`, since the model made a call
        why: It looks only at the calls that parsed.
        shows: 'has_tool_calling: True'
      - id: says-false
        text: Returns `False`
        right: true
        why: A loop that takes this for "finished" shows the customer an empty answer.
        shows: 'has_tool_calling: False'
      - id: raises
        text: Raises a parsing error
        why: LangChain has already caught that error, and set the call aside.
        shows: Error

  - id: predict-one-call-fails
    prompt: There is no product Z0. How many results come back?
    options:
      - id: three
        text: Three, of which one is an error
        why: That is what the provider needs, but nothing here turns an exception into a result.
        shows: call_2
      - id: two
        text: The two that worked
        why: "`gather` does not return part of a batch."
        shows: 'call_1(?!.*call_2)'
      - id: none
        text: None
        right: true
        why: "`gather` raises the first exception, and the good results go with it."
        shows: No results at all

  - id: predict-cut-off-amount
    prompt: What does `parse_tool_calling` make of it?
    options:
      - id: nothing
        text: No calls, since the JSON is not whole
        why: A chunk is expected to be partial, so LangChain closes its brackets for you.
        shows: 'Copy\s*\[\]'
      - id: no-amount
        text: A refund with no amount
        why: It would be, had the cut come before `amount`. For this tool that means a refund in full.
        shows: "'2001'}"
      - id: twelve
        text: A refund of 12
        right: true
        why: A forgiving parser closed the brace. The call fits its schema, and refunds the wrong amount.
        shows: "'amount': 12}"

experiments:
  - id: find-every-id
    prints: ["^owed a result:.*call_3|\\['call_3'\\]"]
    hint: It is in `broken.invalid_tool_calls`.
    solution:
      - old: print("owed a result:"...
        new: |-
          calls = broken.tool_calls + broken.invalid_tool_calls
          print("owed a result:", [call["id"] for call in calls])
    showed: Answer each such call with an error result, or the next request trips over it.

  - id: answer-every-call
    prints: ['call_1.*4 units', 'call_2\W+(?!None\W*$)\w', 'call_3.*0 units']
    never_prints: ['call_2\W+\d+ units']
    hint: Catch the exception inside `answer`, where the call's id is at hand.
    solution:
      - old: "    return call_id, await get_stock(sku)"
        new: |2-
              try:
                  return call_id, await get_stock(sku)
              except Exception:
                  return call_id, f"Error: could not look up {sku}."
    showed: A function from one call to its finished result can neither lose a result nor swap an id.

  - id: share-one-buffer
    prints: ['^Not JSON:.*A7"\s*\}\s*\{.*B2']
    hint: Use `0` in place of `position`, on both sides of the assignment.
    solution:
      - old: buffers[position] = buffers.get(position, "")
        new: buffers[0] = buffers.get(0, "")
    showed: Two objects run together. One buffer passes every test until the first parallel reply.

  - id: raise-the-limit
    prints: ["^Safe to run:.*'A7'.*'B2'"]
    sends: ['(?is)\A(?=.*tokens":\s*(1[6-9]\d{3}|[2-9]\d{4}|\d{6,}))']
    hint: Change `limit`.
    solution:
      - old: limit=1024
        new: limit=16_000
    showed: The cure for a cut-off call is the same request with more room.
