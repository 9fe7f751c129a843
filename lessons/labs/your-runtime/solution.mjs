// Lab 4: the three gates. One way to pass.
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
const SCHEMAS = new Map(TOOLS.map((tool) => [tool.function.name, tool.function.parameters]));

/** A failure whose message is written for the model. */
class Refusal extends Error {}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal(`the arguments are not valid JSON (${error.message}). Send them again.`);
  }
}

/** Enough for these two tools. In a real runtime, use Zod or Ajv. */
function validate(name, args) {
  const { properties, required } = SCHEMAS.get(name);
  if (Object.keys(args ?? {}).sort().join() !== [...required].sort().join()) {
    throw new Refusal(`${name} takes exactly these arguments: ${required.join(", ")}.`);
  }
  for (const [field, value] of Object.entries(args)) {
    const { type, exclusiveMinimum } = properties[field];
    if (typeof value !== type) {
      throw new Refusal(`${field} must be a ${type}, not ${JSON.stringify(value)}.`);
    }
    if (value <= exclusiveMinimum) throw new Refusal(`${field} must be above ${exclusiveMinimum}.`);
  }
}

function authorize(name, args) {
  if (name === "refund_order" && !args.order_id.startsWith("1")) {
    throw new Refusal("that order is not this customer's. Do not retry.");
  }
}

function run({ function: { name, arguments: text } }) {
  if (!SCHEMAS.has(name)) {
    const known = [...SCHEMAS.keys()].join(", ");
    throw new Refusal(`there is no tool named ${name}. Use one of: ${known}.`);
  }
  const args = parse(text);
  validate(name, args);
  authorize(name, args);
  return JSON.stringify(FUNCTIONS[name](args));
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
      if (!(error instanceof Refusal)) throw error;
      // Every call gets a result. An error that the model can read is what allows a retry.
      content = `Error: ${error.message}`;
    }
    messages.push({ role: "tool", tool_call_id: call.id, content });
  }
}

console.log(messages.at(-1).content);
