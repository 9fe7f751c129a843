// Lab 3: streamed calls. It runs, and fails the first check. The TODOs are yours.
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
  // TODO: ask for a stream, and put the message together from its fragments.
  for await (const choice of chunks({ messages, tools: TOOLS, stream: false })) {
    console.log(choice);
  }
  throw new Error("The reply has not been put together yet.");
}

const messages = [{ role: "user", content: "Check the stock, and reorder what we need." }];
while (true) {
  const { message, finishReason } = await readReply(messages);
  // TODO: are these calls safe to run?
  messages.push(message);
  if (!message.tool_calls?.length) break;
  for (const call of message.tool_calls) {
    const output = FUNCTIONS[call.function.name](JSON.parse(call.function.arguments));
    messages.push({ role: "tool", tool_call_id: call.id, content: JSON.stringify(output) });
  }
}

console.log(messages.at(-1).content);
