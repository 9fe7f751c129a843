checkpoints:
  - id: failures
    title: Resend or not
    questions:
      - id: note-worth-resending
        kind: multiple
        passage: which
        prompt: You run every tool yourself. After which of these is it worth sending the very same request again?
        options:
          - id: overloaded
            text: A 529 from Anthropic
            right: true
            why: The provider is busy, and nothing is wrong with the request. Wait first.
          - id: too-long
            text: A 400 that says the input exceeds the context window
            why: It will be exactly as long the next time.
          - id: no-stop
            text: A 200 whose stream ended with no stop reason
            right: true
            why: You have no reply. Discard what arrived, and ask again.
          - id: orphan
            text: A 400 that says a result has no call
            why: The fault is in the body, so it comes back with the body.

      - id: note-retries-multiply
        kind: number
        passage: sdk-retries
        prompt: >-
          Your job queue tries each task up to 3 times. Your own code tries each request up to 4 times, and calls OpenAI's
          SDK with its defaults. The provider answers 503 to everything. How many HTTP requests does one task send?
        answer: 36
        unit: requests
        mistakes:
          - id: no-sdk
            value: 12
            why: That leaves out a layer that retries without being asked.
          - id: added
            value: 10
            why: The layers are nested. Each attempt of an outer one runs all the attempts of the one inside it.
        hint: How many requests does one call to the SDK make before it raises?
        explanation: 3 × 4 × 3. Choose one layer to retry in, and turn the others off.

experiments:
  - id: watch-a-stream-die
    prints: ["'tool_calls': \\[", '200 no stop reason']
    hint: Put it on the line after the one that sets `event`.
    solution:
      - old: '                if "error" in event:'
        new: |2-
                          print(event)
                          if "error" in event:
    showed: A dying stream starts exactly as a good one does. Only its end tells them apart.
