// %% request
const PATH = "/v1/chat/completions"; // OpenAI Chat Completions

function requestBody(messages, tools, choice = "auto") {
  return { model: "mock", messages, tools, tool_choice: choice };
}

// %% declare
function declare(name, description, schema) {
  return { type: "function", function: { name, description, parameters: schema } };
}

// %% declare-strict
function declare(name, description, schema) {
  return { type: "function", function: { name, description, parameters: schema, strict: true } };
}

// %% force
function force(name) {
  return { type: "function", function: { name } };
}

// %% read-reply
/** Return the messages to keep, the calls, the text and the reason for stopping. */
function readReply(body) {
  const { message, finish_reason: stop } = body.choices[0];
  const calls = (message.tool_calls ?? []).map((call) => ({ id: call.id, ...call.function }));
  return { messages: [message], calls, text: message.content ?? "", stop };
}

// %% arguments
function argumentsOf(call) {
  return JSON.parse(call.arguments);
}

// %% results
/** Answer each {call, text, isError}. There is no error flag, so the text must say it. */
function resultMessages(results) {
  return results.map(({ call, text }) => ({ role: "tool", tool_call_id: call.id, content: text }));
}

// %% assemble
const CUT_OFF = "length";

/** Return the body that the request would have got without a stream. */
async function assemble(events) {
  const message = { role: "assistant", content: null };
  const calls = new Map();
  let stop;
  for await (const { choices } of events) {
    const { delta = {}, finish_reason } = choices[0] ?? {};
    stop = finish_reason ?? stop;
    if (delta.content) message.content = (message.content ?? "") + delta.content;
    for (const { index, id, function: piece } of delta.tool_calls ?? []) {
      // Only the first fragment has the id and name. The index is what joins them.
      if (!calls.has(index)) {
        calls.set(index, { id, type: "function", function: { name: piece.name, arguments: "" } });
      }
      calls.get(index).function.arguments += piece.arguments ?? "";
    }
  }
  if (calls.size) message.tool_calls = [...calls.values()];
  return { choices: [{ message, finish_reason: stop }] };
}
