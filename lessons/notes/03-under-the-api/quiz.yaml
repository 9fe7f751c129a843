checkpoints:
  - id: text
    title: Below the JSON
    questions:
      - id: note-finishing-order
        kind: single
        passage: ids
        prompt: >-
          The model calls `get_stock` for A7 and then B2. You send B2's result first, each under its correct id. The
          server writes results into Qwen3's template in the order given. What should you expect?
        options:
          - id: right
            text: A correct answer, since each result carries the id of its own call
            why: The ids are in your JSON. Are they in the text that the model reads?
          - id: refused
            text: A 400 for the order
            why: Every call has one result, directly after it. There is nothing to refuse.
          - id: crossed
            text: A 200, with each product given the other's stock
            right: true
            why: The prompt holds no ids, so the model takes the first result for the first call.
          - id: again
            text: The same two calls again
            why: Both calls look answered. Nothing in the prompt shows that anything is amiss.

      - id: note-tags-in-content
        kind: single
        passage: call-as-text
        prompt: >-
          Since you changed models on your own server, every reply that should be a call has tags and JSON in
          `content`, and no `tool_calls`. What do you change?
        options:
          - id: regex
            text: Your loop, to pick calls out of the text
            why: Text can hold those tags for other reasons, some of them an attacker's. Parsing is the server's job.
          - id: prompt
            text: The system prompt
            why: The model is writing calls just as it was trained to. Something after it does not recognise them.
          - id: limit
            text: The token limit, as the calls are being cut off
            why: That spoils some calls, and the stop reason says so. Here every one is affected.
          - id: parser
            text: The server's parser setting
            right: true
            why: The template came with the new model, and the parser is still looking for the old model's format.

experiments:
  - id: restore-call-order
    prints: ['^The same prompt: False']
    hint: "`[a7, b2]` is call order."
    solution:
      - old: reordered = [b2, a7]
        new: 'reordered = [a7 | {"tool_call_id": "anything"}, b2]'
    showed: Only the order reaches this model. The ids are not in the prompt at all.
