// %% request
const PATH = "/model/mock/converse"; // Amazon Bedrock Converse

function requestBody(messages, tools, choice = { auto: {} }) {
  return { messages, toolConfig: { tools, toolChoice: choice } };
}

// %% user
function user(text) {
  return { role: "user", content: [{ text }] };
}

// %% declare
function declare(name, description, schema) {
  return { toolSpec: { name, description, inputSchema: { json: schema } } };
}

// %% declare-strict
function declare(name, description, schema) {
  return { toolSpec: { name, description, inputSchema: { json: schema }, strict: true } };
}

// %% force
function force(name) {
  return { tool: { name } };
}

// %% closing
/** Ask in words, after the last results, since no tool choice forbids a call. */
function closingBody(messages, tools) {
  const plea = { text: "Stop calling tools, and answer with what you have." };
  const last = { role: "user", content: [...messages.at(-1).content, plea] };
  return requestBody([...messages.slice(0, -1), last], tools);
}

// %% read-reply
/** Return the messages to keep, the calls, the text and the reason for stopping. */
function readReply({ output: { message }, stopReason: stop }) {
  const calls = message.content
    .filter((block) => block.toolUse)
    .map(({ toolUse: { toolUseId, name, input } }) => ({ id: toolUseId, name, arguments: input }));
  const text = message.content.map((block) => block.text).join("");
  return { messages: [message], calls, text, stop };
}

// %% results
/** Answer each {call, text, isError}, all in one message. */
function resultMessages(results) {
  const content = results.map(({ call, text, isError }) => ({
    toolResult: { toolUseId: call.id, content: [{ text }], status: isError ? "error" : "success" },
  }));
  return [{ role: "user", content }];
}

// %% events
/** Yield the JSON of each binary frame: two lengths, a checksum, headers, JSON, a checksum. */
async function* events(response) {
  const buffer = await response.arrayBuffer();
  const view = new DataView(buffer);
  for (let at = 0; at < buffer.byteLength; at += view.getUint32(at)) {
    const json = buffer.slice(at + 12 + view.getUint32(at + 4), at + view.getUint32(at) - 4);
    yield JSON.parse(new TextDecoder().decode(json));
  }
}

// %% stream
async function stream(body) {
  return events(await send("/model/mock/converse-stream", body));
}

// %% assemble
const CUT_OFF = "max_tokens";

/** Return the body that the request would have got without a stream. */
async function assemble(events) {
  const content = [];
  const buffers = new Map();
  let stop;
  for await (const { contentBlockIndex: index, start, delta = {}, stopReason } of events) {
    if (start) content[index] = { toolUse: { ...start.toolUse, input: {} } };
    if (delta.toolUse) buffers.set(index, (buffers.get(index) ?? "") + delta.toolUse.input);
    if (delta.text) content[index] = { text: (content[index]?.text ?? "") + delta.text };
    stop = stopReason ?? stop;
  }
  if (stop !== CUT_OFF) {
    for (const [index, buffer] of buffers) content[index].toolUse.input = JSON.parse(buffer || "{}");
  }
  return { output: { message: { role: "assistant", content } }, stopReason: stop };
}
