// %% set-up
// The page sets LAB_URL, and a download has your address filled in.
const BASE_URL = (process.env.LAB_URL ?? "PASTE YOUR BASE URL HERE").replace(/\/v1$/, "");

// %% send
/** Send one request, and return the response. */
async function send(path, body) {
  const response = await fetch(BASE_URL + path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  if (response.ok) return response;
  const problem = await response.json();
  console.error(`HTTP ${response.status}: ${(problem.error ?? problem).message}`);
  process.exit(1);
}

// %% object-of
function objectOf(properties) {
  return { type: "object", properties, required: Object.keys(properties) };
}

// %% get-stock
function getStock({ sku }) {
  return { units: (sku.match(/\d/g) ?? []).reduce((sum, digit) => sum + Number(digit), 0) };
}

// %% events
/** Yield the JSON of each server-sent event. */
async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    // The network breaks the text anywhere, so the last line may be half of one.
    const lines = (unfinished + piece.value).split("\n");
    unfinished = lines.pop();
    for (const line of lines) {
      if (line.startsWith("data: {")) yield JSON.parse(line.slice("data: ".length));
    }
  }
}

// %% stream
async function stream(body) {
  return events(await send(PATH, { ...body, stream: true }));
}

// %% user
function user(text) {
  return { role: "user", content: text };
}

// %% arguments
function argumentsOf(call) {
  return call.arguments; // Already an object.
}

// %% closing
/** Keep the tools declared, and forbid calling them. */
function closingBody(messages, tools) {
  return requestBody(messages, tools, "none");
}
