// Lab 2: a strict tool, forced once. It runs, and fails the first check. The TODOs are yours.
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

// TODO: finish the declaration, and make it strict.
const TOOL = {
  type: "function",
  function: {
    name: "book_return",
    parameters: {
      type: "object",
      properties: { order_id: { type: "string" } },
      required: ["order_id"],
    },
  },
};

const messages = [{ role: "user", content: "I would like to send these mugs back." }];
// TODO: force the tool, but not for ever.
let toolChoice = "auto";
while (true) {
  const message = await complete({ messages, tools: [TOOL], tool_choice: toolChoice });
  messages.push(message);
  if (!message.tool_calls?.length) break;
  for (const call of message.tool_calls) {
    const output = bookReturn(JSON.parse(call.function.arguments));
    messages.push({ role: "tool", tool_call_id: call.id, content: JSON.stringify(output) });
  }
}

console.log(messages.at(-1).content);
