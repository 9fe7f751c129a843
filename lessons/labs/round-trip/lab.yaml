title: One round trip
summary: Declare a tool, run the model’s call, and send the result back under its id.
task: |
  Write the smallest program that uses a tool. Ask the model anything, and offer it this:

  | Tool | Takes | Returns |
  | --- | --- | --- |
  | `get_stock` | `sku`, a required string | the sum of the digits in the SKU, so `K4821` has 15 units |

  The model calls it once, with a SKU and a call id that are new on every attempt. Run the call,
  then send a second request that lets the model answer.
checks:
  - id: declare
    label: The first request declares `get_stock`
    advice: A model can call only what this request declares, by name and with a JSON Schema for the arguments.
  - id: history
    label: The second repeats the question and the model's call
    advice: The API remembers nothing. Append the model's whole message to your list, unchanged, and send the list again.
    rules: [wrong-call-shape]
  - id: id
    label: The result quotes the call's id
    advice: Copy the id from the call that you have just received. It is the only thing that ties a result to its call.
    rules: [orphan-result, unanswered-call, missing-call-id, duplicate-result, result-not-adjacent, result-not-first]
  - id: result
    label: The result comes from running the call
    advice: >-
      Run your function on the SKU in the call's arguments, and send its output as JSON text, from `json.dumps` or
      `JSON.stringify`. A bare dictionary is refused as a result's `content`; only Gemini's `response` takes one.
    rules: [result-wrong-type, wrong-result-shape]
hints:
  - |
    Start with the declaration: a name, a description and a JSON Schema, which here is
    `{"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]}`. Your dialect wraps them like this.

    ```
    # %% declare
    ```
  - There are two requests. The second is the first with more at the end.
  - First comes the model's own message, exactly as you received it. Then comes yours, which holds the result.
  - |
    These read a call's arguments, and make the messages that answer it.

    ```
    # %% arguments

    # %% results
    ```
notes:
  openai-chat: The call's `arguments` are a JSON string. The result is a message with the role `tool`.
  openai-responses: Quote the call's `call_id`, not its `id`. You may use `previous_response_id` in place of the history.
  anthropic: The result is a `tool_result` block in a `user` message.
  gemini: The call has an `id` here, so echo it in the `functionResponse`, whose `response` must be an object.
  bedrock: The result is a `toolResult` block in a `user` message. Send `toolConfig` with both requests.
