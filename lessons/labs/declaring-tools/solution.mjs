// Lab 2: a strict tool, forced once. One way to pass.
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

function bookReturn({ quantity }) {
  return { fee: 3 * quantity };
}

const TOOL = {
  type: "function",
  function: {
    name: "book_return",
    description: "Book the return of items from one order, and give the fee.",
    strict: true,
    parameters: {
      type: "object",
      properties: {
        order_id: { type: "string" },
        reason: { type: "string", enum: ["damaged", "wrong_item", "unwanted"] },
        quantity: { type: "integer" },
        // Strict mode spells "optional" as "required, but may be null".
        note: { type: ["string", "null"] },
      },
      required: ["order_id", "reason", "quantity", "note"],
      additionalProperties: false,
    },
  },
};

const messages = [{ role: "user", content: "I would like to send these mugs back." }];
let toolChoice = { type: "function", function: { name: "book_return" } };
while (true) {
  const message = await complete({ messages, tools: [TOOL], tool_choice: toolChoice });
  messages.push(message);
  if (!message.tool_calls?.length) break;
  for (const call of message.tool_calls) {
    const output = bookReturn(JSON.parse(call.function.arguments));
    messages.push({ role: "tool", tool_call_id: call.id, content: JSON.stringify(output) });
  }
  // Left forced, the model would have to call again on every request.
  toolChoice = "auto";
}

console.log(messages.at(-1).content);
