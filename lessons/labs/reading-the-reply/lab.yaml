title: Streamed calls, one cut off
summary: Put parallel calls together from a stream, and leave alone the one that never finished.
streamed: true
requests: 5
task: |
  Write a loop that streams every reply, and runs until the model answers in prose. Offer two tools:

  | Tool | Takes | Returns |
  | --- | --- | --- |
  | `get_stock` | `sku` | the sum of the digits in the SKU |
  | `reorder` | `sku`, and an integer `quantity` | the quantity ordered |

  First the model makes three calls at once. Its next two replies hit the token limit, and the last
  call of such a reply must not run, even if its arguments parse. Discard the whole reply and ask
  again, or leave that call out of the transcript, or answer it with an error. An error is a result
  with the dialect's error flag, or one whose text starts with `Error`.
checks:
  - id: stream
    label: The request asks for a stream, with both tools
    advice: Turn streaming on and leave parallel calls enabled.
  - id: assemble
    label: Three calls are put together from their fragments
    advice: Fragments break anywhere. Keep one buffer for each index, append to it, and parse only at the end.
    rules: [arguments-wrong-type, duplicate-call-id]
  - id: pair
    label: Each result goes back under its own call's id
    advice: Every call needs a result, all in the next request. Carry the id along with the work, and do not rely on order.
    rules: [unanswered-call, orphan-result, result-count-mismatch, result-not-adjacent, duplicate-result]
  - id: truncated
    label: No call that ends a cut-off reply is run
    advice: Look at the stop reason before you run anything. Arguments that parse prove nothing, since a server or an SDK may have tidied 120, cut short, into 12.
  - id: finish
    label: The loop carries on, and runs the call when it comes whole
    advice: A cut-off reply is not the end of the turn. Ask again, and treat the next reply like any other.
hints:
  - Print the raw events first. Where are a call's id and name, and what ties the rest of it to them?
  - Keep a dictionary from each call's position to the call so far. The stop reason comes near the end.
  - |
    When the stop reason says that the reply was cut off, the simplest safe move is to append nothing and send the
    same messages again. With a real model you would raise the token limit too.
notes:
  openai-chat: Join fragments by `index`. A cut-off reply has the `finish_reason` `length`.
  openai-responses: Join fragments by `output_index`, or read the last event, which repeats them. A cut-off stream ends with `response.incomplete`.
  anthropic: Join fragments by `index`. The SDK turns cut-off arguments into a tidy object, and only the `stop_reason` `max_tokens` gives them away.
  gemini: Calls arrive whole, so there are no fragments to join, and in this lab the first cut-off call never arrives at all. A cut-off reply has the `finishReason` `MAX_TOKENS`.
  bedrock: The stream is in binary frames, which the starter reads for you, as botocore's `converse_stream` does. Join by `contentBlockIndex`. A cut-off reply has the `stopReason` `max_tokens`.
