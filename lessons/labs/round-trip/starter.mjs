// Lab 1: one round trip. It runs, and fails the first check. The TODOs are yours.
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

function getStock({ sku }) {
  return { units: (sku.match(/\d/g) ?? []).reduce((sum, digit) => sum + Number(digit), 0) };
}

// TODO: declare get_stock.
const TOOLS = [];

const messages = [{ role: "user", content: "Is the kettle in stock?" }];
const message = await complete({ messages, tools: TOOLS });
console.log(JSON.stringify(message, null, 2));

// TODO: append the model's message, run its call, append the result, and ask again.
