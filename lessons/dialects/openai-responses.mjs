// %% request
const PATH = "/v1/responses"; // OpenAI Responses

function requestBody(messages, tools, choice = "auto") {
  return { model: "mock", input: messages, tools, tool_choice: choice };
}

// %% declare
function declare(name, description, schema) {
  return { type: "function", name, description, parameters: schema, strict: false };
}

// %% declare-strict
function declare(name, description, schema) {
  return { type: "function", name, description, parameters: schema, strict: true };
}

// %% force
function force(name) {
  return { type: "function", name };
}

// %% read-reply
/** Return the messages to keep, the calls, the text and the reason for stopping. */
function readReply({ output, status }) {
  const calls = output
    .filter((item) => item.type === "function_call")
    .map((item) => ({ id: item.call_id, name: item.name, arguments: item.arguments }));
  const parts = output.filter((item) => item.type === "message").flatMap((item) => item.content);
  return { messages: output, calls, text: parts.map((part) => part.text).join(""), stop: status };
}

// %% arguments
function argumentsOf(call) {
  return JSON.parse(call.arguments);
}

// %% results
/** Answer each {call, text, isError}. There is no error flag, so the text must say it. */
function resultMessages(results) {
  return results.map(({ call, text }) => ({
    type: "function_call_output",
    call_id: call.id,
    output: text,
  }));
}

// %% assemble
const CUT_OFF = "incomplete";

/** Return the body that the request would have got without a stream. */
async function assemble(events) {
  // The fragments are for showing progress. The last event repeats the whole response.
  for await (const { type, response } of events) {
    if (type === "response.completed" || type === "response.incomplete") return response;
  }
  throw new Error("The stream ended before the response did.");
}
