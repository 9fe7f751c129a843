checkpoints:
  - id: two-conversations
    title: In the middle
    questions:
      - id: note-rpc-error
        kind: single
        passage: ids
        prompt: >-
          The model's call has the id `call_9`. You forward it as JSON-RPC request 41, and the server responds with an
          `error`. What goes to the model?
        options:
          - id: rpc-id
            text: An error result under the id `41`
            why: The provider has never seen that id, so this result answers nothing, and `call_9` is still open.
          - id: nothing
            text: No result, since no tool ran
            why: A call needs its result whether or not anything ran.
          - id: call-id
            text: An error result under the id `call_9`
            right: true
            why: The model's call gets one result under its own id, however the other conversation went.
          - id: verbatim
            text: The server's response as it came, in a new user message
            why: Ordinary text does not answer a call.

      - id: note-server-deployed
        kind: single
        passage: refused
        prompt: >-
          Every conversation starts failing with a 400 at noon, on its first request. You deployed nothing. Your agent
          lists its tools from three MCP servers each time. What is the likeliest cause?
        options:
          - id: new-tool
            text: One server now lists a tool that the provider refuses
            right: true
            why: You pass on whatever is listed, and one bad declaration fails the whole request.
          - id: down
            text: One server has gone down
            why: You would see that when listing or calling. The provider is not in touch with your servers.
          - id: revision
            text: A server moved to a revision of MCP that the provider does not speak
            why: The provider speaks no revision of it here. It sees only your declarations.
          - id: ids
            text: The JSON-RPC ids have begun to repeat
            why: Those ids never reach the provider.

experiments:
  - id: ignore-is-error
    prints: ['^call_7Kq2 No product A77']
    hint: They start with `if outcome.get("isError")`.
    solution:
      - old: "        if outcome.get(\"isError\"):\n...\n"
        new: ""
    showed: Only by guessing from the words. On Chat, a failure that you do not spell out looks like a success.
