// Lab 3: streamed calls. One way to pass.
// It needs only Node 18 or newer, and speaks OpenAI Chat Completions.

// The page sets LAB_URL, and a download has your address filled in.
const BASE_URL = process.env.LAB_URL ?? "PASTE YOUR BASE URL HERE";
const ENDPOINT = `${BASE_URL.replace(/\/v1$/, "")}/v1/chat/completions`;

/** Send one request, and yield the first choice of each server-sent event. */
async function* chunks(body) {
  const response = await fetch(ENDPOINT, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ model: "mock", ...body }),
  });
  if (!response.ok) {
    console.error(`HTTP ${response.status}: ${(await response.json()).error.message}`);
    process.exit(1);
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    // The network breaks the text anywhere, so the last line may be half of one.
    const lines = (unfinished + piece.value).split("\n");
    unfinished = lines.pop();
    for (const line of lines.filter((each) => each.startsWith("data: {"))) {
      yield* JSON.parse(line.slice("data: ".length)).choices.slice(0, 1);
    }
  }
}

function declare(name, description, properties) {
  const parameters = { type: "object", properties, required: Object.keys(properties) };
  return { type: "function", function: { name, description, parameters } };
}

function getStock({ sku }) {
  return { units: (sku.match(/\d/g) ?? []).reduce((sum, digit) => sum + Number(digit), 0) };
}

function reorder({ quantity }) {
  return { ordered: quantity };
}

const FUNCTIONS = { get_stock: getStock, reorder };
const TOOLS = [
  declare("get_stock", "Units of one product on hand.", { sku: { type: "string" } }),
  declare("reorder", "Order more units.", {
    sku: { type: "string" },
    quantity: { type: "integer" },
  }),
];

/** Return the model's message, and the reason why it stopped. */
async function readReply(messages) {
  const message = { role: "assistant", content: null };
  const calls = new Map();
  let finishReason;
  for await (const choice of chunks({ messages, tools: TOOLS, stream: true })) {
    finishReason = choice.finish_reason ?? finishReason;
    if (choice.delta.content) message.content = (message.content ?? "") + choice.delta.content;
    for (const { index, id, function: piece } of choice.delta.tool_calls ?? []) {
      // Only the first fragment has the id and name. The index is what joins them.
      if (!calls.has(index)) {
        calls.set(index, { id, type: "function", function: { name: piece.name, arguments: "" } });
      }
      calls.get(index).function.arguments += piece.arguments ?? "";
    }
  }
  if (calls.size) message.tool_calls = [...calls.values()];
  return { message, finishReason };
}

const messages = [{ role: "user", content: "Check the stock, and reorder what we need." }];
for (let step = 0; step < 10; step++) {
  const { message, finishReason } = await readReply(messages);
  // Run nothing, keep nothing, and ask again. With a real model, raise the limit too.
  if (finishReason === "length") continue;
  messages.push(message);
  if (!message.tool_calls?.length) break;
  for (const call of message.tool_calls) {
    const output = FUNCTIONS[call.function.name](JSON.parse(call.function.arguments));
    messages.push({ role: "tool", tool_call_id: call.id, content: JSON.stringify(output) });
  }
}

console.log(messages.at(-1).content);
