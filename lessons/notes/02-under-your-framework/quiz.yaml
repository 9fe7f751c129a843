checkpoints:
  - id: stored
    title: The stored thread
    questions:
      - id: note-append-to-checkpoint
        kind: single
        passage: mend
        prompt: >-
          A stored thread holds a question, a call, and two later messages from the customer. You append a result with
          the call's id, and the thread is sent to OpenAI Chat. What happens?
        options:
          - id: fine
            text: It works, since the call now has a result with its id
            why: The id is right. Chat also cares where the result is.
          - id: refused
            text: It is still refused
            right: true
            why: Two messages stand between the call and its result. Rebuild the list with the result in its place.
          - id: reruns
            text: The framework runs the tool again
            why: Nothing asks it to. It sends the list that it has.
          - id: ignored
            text: It works, but the model overlooks the two messages
            why: The provider checks the order before any model reads the request.

      - id: note-which-log
        kind: single
        passage: see
        prompt: >-
          The provider says that a result has no call. Your framework's debug log lists its message objects, and they
          pair up perfectly. What do you look at next?
        options:
          - id: status
            text: The provider's status page
            why: This error is about one request's content. It is no sign of an outage.
          - id: tool
            text: What the tool returned, in case it was empty or too long
            why: A result's content has no part in pairing.
          - id: body
            text: The body of the HTTP request
            right: true
            why: Something between those objects and the wire, such as a trim or a translation, changed the list.
          - id: prompt
            text: The system prompt
            why: No model has read this request. It was refused for its structure.

experiments:
  - id: keep-the-real-result
    prints: ['Is anyone there']
    never_prints: ['Error: interrupted']
    hint: A result is `ToolMessage("Refunded.", tool_call_id="call_1")`.
    solution:
      - old: '    HumanMessage("Is anyone there?"),'
        new: |2-
              HumanMessage("Is anyone there?"),
              ToolMessage("Refunded.", tool_call_id="call_1"),
      - old: message.type for
        new: message.content for
    showed: A result that arrived late is moved up to its call. Only a missing one is made up.
