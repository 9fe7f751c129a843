// Lab 5: a loop that lasts. One way to pass.
// It needs only Node 18 or newer, and speaks OpenAI Chat Completions.

// The page sets LAB_URL, and a download has your address filled in.
const BASE_URL = process.env.LAB_URL ?? "PASTE YOUR BASE URL HERE";
const ENDPOINT = `${BASE_URL.replace(/\/v1$/, "")}/v1/chat/completions`;
const CONTEXT_TOKENS = 1500;
const STEP_BUDGET = 10;

/** Send one request, waiting out any 429, and return the model's message. */
async function complete(body, retries = 3) {
  const response = await fetch(ENDPOINT, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ model: "mock", ...body }),
  });
  if (response.status === 429 && retries) {
    const seconds = Number(response.headers.get("Retry-After") ?? 1);
    await new Promise((resume) => setTimeout(resume, seconds * 1000));
    return complete(body, retries - 1);
  }
  if (!response.ok) {
    console.error(`HTTP ${response.status}: ${(await response.json()).error.message}`);
    process.exit(1);
  }
  return (await response.json()).choices[0].message;
}

function declare(name, description, properties) {
  const parameters = { type: "object", properties, required: Object.keys(properties) };
  return { type: "function", function: { name, description, parameters } };
}

function getHistory({ order_id }) {
  const scan = (_, index) => `order ${order_id}: scanned at depot ${index + 1}`;
  return Array.from({ length: 30 }, scan).join("\n");
}

const FUNCTIONS = { get_history: getHistory, track_shipment: () => "in transit" };
const TOOLS = [
  declare("get_history", "Every scan of an order.", { order_id: { type: "string" } }),
  declare("track_shipment", "Where a parcel is now.", { tracking_number: { type: "string" } }),
];

function resultOf(call) {
  const content = FUNCTIONS[call.function.name](JSON.parse(call.function.arguments));
  return { role: "tool", tool_call_id: call.id, content };
}

/** Drop the oldest replies, each with its results, until the rest fits. */
function trim(messages) {
  while (JSON.stringify([messages, TOOLS]).length / 4 > CONTEXT_TOKENS) {
    const calling = messages.filter((message) => message.tool_calls?.length);
    // The newest results are the ones that the model is waiting for.
    if (calling.length < 2) return;
    messages.splice(messages.indexOf(calling[0]), 1 + calling[0].tool_calls.length);
  }
}

async function takeTurn(messages, question) {
  messages.push({ role: "user", content: question });
  for (let step = 0; step <= STEP_BUDGET; step++) {
    trim(messages);
    // With the budget spent, the model has to answer from what it has.
    const toolChoice = step < STEP_BUDGET ? "auto" : "none";
    const message = await complete({ messages, tools: TOOLS, tool_choice: toolChoice });
    messages.push(message);
    if (!message.tool_calls?.length) return message.content;
    messages.push(...message.tool_calls.map(resultOf));
  }
}

const transcript = [];
console.log(await takeTurn(transcript, "Audit this week's orders."));
console.log(await takeTurn(transcript, "Tell me when the last parcel arrives."));
