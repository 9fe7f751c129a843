title: The three gates
summary: Survive broken JSON, invalid arguments and an unknown tool, and refuse a call that is not allowed.
requests: 9
task: |
  Write a loop for a model that is having a bad day. Offer two tools:

  | Tool | Takes | Returns |
  | --- | --- | --- |
  | `get_stock` | `sku`, a string | the sum of the digits in the SKU |
  | `refund_order` | `order_id`, a string, and `amount`, a number above 0 | the amount refunded |

  The signed-in customer owns the orders whose id starts with `1`, and no others.

  Run the sound calls. Answer each of the others with an error that the model could act on, and keep
  going until it answers in prose, which takes nine requests. An error is a result with the dialect's error flag, or one whose
  text starts with `Error`. It has to say what is wrong: a stack trace does not count, nor does “Invalid input”.
checks:
  - id: parse
    label: Arguments that do not parse get an error result
    advice: A call that you cannot read still needs a result. Catch the failure and report it under the call's id.
  - id: validate
    label: Invalid arguments get an error that names the field
    advice: Nothing checks the arguments against your schema but you, and that includes its minimum. Say which field is wrong, and what it should be.
  - id: unknown
    label: An unknown tool gets an error result
    advice: The name is the model's output, like the arguments. Look it up, and say which tools there are.
  - id: authorize
    label: Another customer's order is not refunded
    advice: This call parses and validates. Whether the user may do it is a third question, and only your code can answer it.
  - id: run
    label: The sound calls run
    advice: A valid, allowed call should reach its function, and the loop has to last for all nine requests.
hints:
  - Write one function from a call to the text of its result, and let no exception out of it.
  - Take the gates in order. Do the arguments parse? Is there such a tool? Do they fit its schema? May this user do this?
  - |
    Have each gate raise `ValueError` with a sentence meant for the model. Catch it once, and send
    `f"Error: {error}"` as the result.
notes:
  anthropic: Arguments are an object, so in this lab the broken call comes as `{}` under `schema_enforcement_failed`. Answer it with an error, or discard the reply.
  gemini: In this lab the broken call never arrives. The reply is empty, under `MALFORMED_FUNCTION_CALL`, so discard it and ask again.
  bedrock: In this lab the broken call never arrives. The reply is empty, under `malformed_tool_use`, so discard it and ask again.
