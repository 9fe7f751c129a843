title: A loop that lasts
summary: Finish a long task inside a small context and through a 429, then stop a model that never stops.
task: |
  This model's context holds **1,500 tokens**, counted as one for every four characters. Offer two tools:

  | Tool | Takes | Returns |
  | --- | --- | --- |
  | `get_history` | `order_id` | 30 lines, each like `order 1042: scanned at depot 7` |
  | `track_shipment` | `tracking_number` | `in transit`, always |

  Ask for an audit. The model reads twelve histories in eight steps, which is far more than fits, and
  one request gets a 429. Keep the question and the newest results whole, and trim the rest as you like.
  Or start afresh from the question and a summary that names the newest orders: ask with the tools
  left out or switched off, and the model writes one. A fresh start that names no order begins a new attempt.

  When it has answered, ask a different question, with as much of the history as you choose to keep. Now it calls for ever. Give a
  turn a budget of **10 steps**, and when that is spent, send one last request that makes the model
  answer: with tools switched off, or ending in a user message that tells it to stop.
checks:
  - id: context
    label: Every request fits the context
    advice: Trim before you send. The length of your request as JSON, divided by four, is a safe estimate.
  - id: pairs
    label: No trim parts a call from its result
    advice: Some replies hold two calls, so a fixed number of messages will cut between them. Drop a reply and its results together.
    rules: [orphan-result, unanswered-call, result-count-mismatch, result-not-adjacent, call-out-of-turn]
  - id: task
    label: The model keeps what it needs to finish
    advice: The oldest message is the task and the newest are what the model has just asked for. Trim from between them.
  - id: retry
    label: The 429 is waited out and retried
    advice: Sleep for as many seconds as `Retry-After` says, then send the same request again.
  - id: budget
    label: The endless turn is stopped within budget
    advice: Count the steps in each turn. At the limit, answer the outstanding call and ask for prose with tools switched off.
hints:
  - Think of the transcript as a list of groups, each one a reply with all its results. A group stays or goes whole.
  - Trim and retry in one place, around the request, so that the loop itself only has to count steps.
  - |
    While the request is too long, delete the oldest reply that made calls, with its results. After the tenth step, send this.

    ```
    # %% closing
    ```
notes:
  openai-chat: The tool choice `none` switches tools off.
  openai-responses: History behind `previous_response_id` counts towards the limit, so send your own.
  anthropic: The tool choice `{"type":"none"}` switches tools off. The SDK waits out a 429 by itself.
  gemini: Mode `NONE` switches tools off. The contents must still open with a user turn.
  bedrock: Tools cannot be switched off, so add a text block after the last result (some real models refuse one there). botocore's own retries ignore `Retry-After`; turn them off.
