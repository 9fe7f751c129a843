checkpoints:
  - id: typed-answers
    title: Typed answers
    questions:
      - id: note-output-tool-follow-up
        kind: single
        passage: output-tool
        prompt: >-
          A run on Chat ends when the model calls your output tool. You save the transcript as it stands, and append
          the customer's next question. What happens to that request?
        options:
          - id: fine
            text: It works, since an output tool is never meant to be run
            why: That is your convention. The provider sees only a call, and looks for its result.
          - id: refused
            text: It is refused, as a call has no result
            right: true
            why: Append any short result under that call's id before the conversation goes on.
          - id: repeats
            text: The model repeats its answer
            why: The request has to pass the provider's checks before a model reads it.
          - id: prose
            text: The model answers in prose, the forced choice being spent
            why: A choice belongs to each request and is never spent. And this request does not reach the model.

      - id: note-parse-which-turn
        kind: multiple
        passage: refusals
        prompt: A Chat request has tools and a strict `response_format`. Which replies must you not parse as the answer?
        options:
          - id: calls
            text: One with `tool_calls`
            right: true
            why: The model is still working. The schema applies to the text that it writes at the end.
          - id: refusal
            text: One with `finish_reason` of `stop` and text in `refusal`
            right: true
            why: Its `content` is null. The stop reason alone does not show this case.
          - id: length
            text: One with `finish_reason` of `length`
            right: true
            why: The schema governs each token, and cannot supply those that were never written.
          - id: after-error
            text: One with text and a normal finish, after a tool returned an error
            why: That is the answer, and it fits the schema. Whether its values are true is another matter.

experiments:
  - id: require-an-unknown-field
    prints: ["^\\{.*'colour':"]
    hint: Add it to both `properties` and `required`.
    solution:
      - old: '"properties": {"sku"'
        new: |-
          "properties": {"colour": {"type": "string"},
                             "sku"
      - old: '["sku", "units"]'
        new: '["sku", "units", "colour"]'
    showed: A required field gets a value whether or not the model has one. Let it be `null`.
