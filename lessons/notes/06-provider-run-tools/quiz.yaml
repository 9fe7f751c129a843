checkpoints:
  - id: whose-call
    title: Whose call is it?
    questions:
      - id: note-results-owed
        kind: number
        passage: inside
        prompt: >-
          An Anthropic reply holds two `server_tool_use` blocks, each followed by its result block, and then two
          `tool_use` blocks: one for your `get_stock`, and one for the provider-defined `bash` tool. How many results
          do you send?
        answer: 2
        unit: results
        mistakes:
          - id: all
            value: 4
            why: Two of these were answered before the reply reached you.
          - id: own-only
            value: 1
            why: The provider wrote the declaration for `bash`. Who has the shell?
        hint: Go by the type of each block, whoever wrote the declaration.
        explanation: Each `tool_use` is yours to run and answer. A `server_tool_use` has its result already.

      - id: note-lost-reply
        kind: single
        passage: remote-mcp
        prompt: >-
          The provider connects to your MCP server, which has a refund tool and needs no approval. The connection drops
          before the reply arrives, and your SDK sends the request again. What may have happened?
        options:
          - id: nothing
            text: Nothing, as a request to a model has no effects of its own
            why: That holds when you run every tool. Here they run inside the request.
          - id: twice
            text: Two refunds
            right: true
            why: The first request may have run the tool, and the second has no record of that.
          - id: same-id
            text: One refund, since both calls have the same id
            why: The second request is a new generation, with new ids.
          - id: refused
            text: A 400 for an unanswered call
            why: You never received the first call, so it is not in what you sent.

experiments:
  - id: add-a-remote-call
    prints: ['^loose: \[[^,]+(,[^,]+){2}', "^exact: \\['get_stock'\\]"]
    hint: 'The block needs only a `type` and a `name`.'
    solution:
      - old: "turn = ["
        new: |-
          turn = [
              {"type": "mcp_tool_use", "id": "mcptoolu_2Wd7", "name": "refund"},
    showed: The loose one. Your loop would answer, or even run, a call that the provider has already made.
