// Lab 5: a loop that lasts. It runs, and fails the first check. The TODOs are yours.
// It needs only Node 18 or newer, and speaks OpenAI Chat Completions.

// The page sets LAB_URL, and a download has your address filled in.
const BASE_URL = process.env.LAB_URL ?? "PASTE YOUR BASE URL HERE";
const ENDPOINT = `${BASE_URL.replace(/\/v1$/, "")}/v1/chat/completions`;

/** Send one request, and return the model's message. */
async function complete(body) {
  const response = await fetch(ENDPOINT, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ model: "mock", ...body }),
  });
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

async function takeTurn(messages, question) {
  messages.push({ role: "user", content: question });
  // TODO: give the turn a budget.
  while (true) {
    // TODO: trim the messages to fit, and make complete() wait out a 429.
    const message = await complete({ messages, tools: TOOLS });
    messages.push(message);
    if (!message.tool_calls?.length) return message.content;
    messages.push(...message.tool_calls.map(resultOf));
  }
}

const transcript = [];
console.log(await takeTurn(transcript, "Audit this week's orders."));
console.log(await takeTurn(transcript, "Tell me when the last parcel arrives."));
