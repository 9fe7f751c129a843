// %% request
const PATH = "/v1/messages"; // Anthropic Messages

function requestBody(messages, tools, choice = { type: "auto" }) {
  return { model: "mock", max_tokens: 1024, messages, tools, tool_choice: choice };
}

// %% declare
function declare(name, description, schema) {
  return { name, description, input_schema: schema };
}

// %% declare-strict
function declare(name, description, schema) {
  return { name, description, input_schema: schema, strict: true };
}

// %% force
function force(name) {
  return { type: "tool", name };
}

// %% closing
/** Keep the tools declared, and forbid calling them. */
function closingBody(messages, tools) {
  return requestBody(messages, tools, { type: "none" });
}

// %% read-reply
/** Return the messages to keep, the calls, the text and the reason for stopping. */
function readReply({ content, stop_reason: stop }) {
  const calls = content
    .filter((block) => block.type === "tool_use")
    .map(({ id, name, input }) => ({ id, name, arguments: input }));
  const text = content.map((block) => block.text).join("");
  return { messages: [{ role: "assistant", content }], calls, text, stop };
}

// %% results
/** Answer each {call, text, isError}, all in one message. */
function resultMessages(results) {
  const content = results.map(({ call, text, isError = false }) => ({
    type: "tool_result",
    tool_use_id: call.id,
    content: text,
    is_error: isError,
  }));
  return [{ role: "user", content }];
}

// %% assemble
const CUT_OFF = "max_tokens";

/** Return the body that the request would have got without a stream. */
async function assemble(events) {
  const content = [];
  const buffers = new Map();
  let stop;
  for await (const { type, index, content_block, delta = {} } of events) {
    if (type === "content_block_start") content[index] = content_block;
    if (delta.partial_json) buffers.set(index, (buffers.get(index) ?? "") + delta.partial_json);
    if (delta.text) content[index].text += delta.text;
    stop = delta.stop_reason ?? stop;
  }
  if (stop !== CUT_OFF) {
    for (const [index, buffer] of buffers) content[index].input = JSON.parse(buffer);
  }
  return { content, stop_reason: stop };
}
