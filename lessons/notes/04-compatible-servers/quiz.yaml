checkpoints:
  - id: servers
    title: Nearly the same
    questions:
      - id: note-second-request-fails
        kind: single
        passage: reasoning
        prompt: >-
          Your loop has run for a year on OpenAI Chat. On a compatible server's thinking model, plain chat works and so
          does the first call, but the request with its result is refused. Where do you look first?
        options:
          - id: schema
            text: The tool's schema
            why: Declarations are checked on every request, and the first one passed.
          - id: echo
            text: How the model's turn is copied into the history
            right: true
            why: That is what is new in the second request. OpenAI had no extra field there for your code to lose.
          - id: key
            text: Whether the key is allowed to use tools on this server
            why: The first request declared tools and got a call.
          - id: url
            text: The base URL and its path
            why: Both requests went to the same place.

      - id: note-ignored-limit
        kind: single
        passage: settings
        prompt: You set `max_completion_tokens` to 500 on a new server, and every request gets a 200. What have you learnt?
        options:
          - id: works
            text: That replies are limited to 500 tokens
            why: A server may pass over a field that it does not know, and still say 200.
          - id: known
            text: That the server knows the field, though the model may overrun it a little
            why: A limit is enforced by the server and is exact. But a 200 does not show that the field was read.
          - id: nothing
            text: Only that the field is not refused
            right: true
            why: Set it to 5 and look for a `finish_reason` of `length`. Then you know.
          - id: both
            text: That `max_tokens` would fail
            why: The old name may be the only one that this server reads.

experiments:
  - id: rebuild-for-gemini
    prints: ['^gemini whole: 200 rebuilt: 200']
    hint: The list is on the line that starts `for server in`.
    solution:
      - old: '["openai", "deepseek"]'
        new: '["openai", "deepseek", "gemini"]'
    showed: It does, by luck. Gemini's signature is inside each call, which `rebuilt` copies whole.
