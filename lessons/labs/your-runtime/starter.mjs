// Lab 4: the three gates. It runs, and fails the first check. The TODOs are yours.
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

function getStock({ sku }) {
  return { units: (sku.match(/\d/g) ?? []).reduce((sum, digit) => sum + Number(digit), 0) };
}

function refundOrder({ amount }) {
  return { refunded: amount };
}

const FUNCTIONS = { get_stock: getStock, refund_order: refundOrder };
const TOOLS = [
  declare("get_stock", "Units of one product on hand.", { sku: { type: "string" } }),
  declare("refund_order", "Refund part of an order.", {
    order_id: { type: "string" },
    amount: { type: "number", exclusiveMinimum: 0 },
  }),
];

function run(call) {
  // TODO: parse, validate and authorize before running anything.
  return JSON.stringify(FUNCTIONS[call.function.name](JSON.parse(call.function.arguments)));
}

const messages = [{ role: "user", content: "My kettle arrived broken. Can you help?" }];
for (let step = 0; step < 10; step++) {
  const message = await complete({ messages, tools: TOOLS });
  messages.push(message);
  if (!message.tool_calls?.length) break;
  for (const call of message.tool_calls) {
    let content;
    try {
      content = run(call);
    } catch (error) {
      // TODO: what does the model get to hear about this?
      console.log(`Skipping a call: ${error.message}`);
      continue;
    }
    messages.push({ role: "tool", tool_call_id: call.id, content });
  }
}

console.log(messages.at(-1).content);
