// %% request
const PATH = "/v1beta/models/mock:generateContent"; // Gemini

function requestBody(messages, tools, choice = { mode: "AUTO" }) {
  const toolConfig = { functionCallingConfig: choice };
  return { contents: messages, tools: [{ functionDeclarations: tools }], toolConfig };
}

// %% user
function user(text) {
  return { role: "user", parts: [{ text }] };
}

// %% declare
function declare(name, description, schema) {
  return { name, description, parametersJsonSchema: schema };
}

// %% declare-strict
function declare(name, description, schema) {
  // A declaration has no strict field here.
  return { name, description, parametersJsonSchema: schema };
}

// %% force
function force(name) {
  return { mode: "ANY", allowedFunctionNames: [name] };
}

// %% closing
/** Keep the tools declared, and forbid calling them. */
function closingBody(messages, tools) {
  return requestBody(messages, tools, { mode: "NONE" });
}

// %% read-reply
/** Return the messages to keep, the calls, the text and the reason for stopping. */
function readReply(body) {
  const { content, finishReason: stop } = body.candidates[0];
  const parts = content?.parts ?? [];
  const calls = parts
    .filter((part) => part.functionCall)
    .map(({ functionCall: { id, name, args = {} } }) => ({ id, name, arguments: args }));
  const text = parts.map((part) => part.text).join("");
  return { messages: [{ role: "model", parts }], calls, text, stop };
}

// %% results
/** Answer each {call, text, isError}, all in one turn. */
function resultMessages(results) {
  const parts = results.map(({ call: { id, name }, text, isError }) => ({
    functionResponse: { id, name, response: isError ? { error: text } : { output: text } },
  }));
  return [{ role: "user", parts }];
}

// %% stream
async function stream(body) {
  return events(await send("/v1beta/models/mock:streamGenerateContent?alt=sse", body));
}

// %% assemble
const CUT_OFF = "MAX_TOKENS";

/** Return the body that the request would have got without a stream. */
async function assemble(events) {
  const parts = [];
  let finishReason;
  for await (const { candidates } of events) {
    // A call arrives whole, so its part is kept as it is, with any signature.
    parts.push(...(candidates[0].content?.parts ?? []));
    finishReason = candidates[0].finishReason ?? finishReason;
  }
  return { candidates: [{ content: { parts }, finishReason }] };
}
