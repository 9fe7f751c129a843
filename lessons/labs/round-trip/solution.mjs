// Lab 1: one round trip. One way to pass.
// It needs only Node 18 or newer.

// %% set-up

// %% send

// %% request

// %% user

// %% declare

// %% read-reply

// %% arguments

// %% results

// %% get-stock

const SCHEMA = { type: "object", properties: { sku: { type: "string" } }, required: ["sku"] };
const TOOLS = [declare("get_stock", "Units of one product on hand.", SCHEMA)];

async function ask(messages) {
  const response = await send(PATH, requestBody(messages, TOOLS));
  return readReply(await response.json());
}

const messages = [user("Is the kettle in stock?")];
const reply = await ask(messages);
const run = (call) => ({ call, text: JSON.stringify(getStock(argumentsOf(call))) });

// The API remembers nothing, so the model's own message goes back too.
messages.push(...reply.messages, ...resultMessages(reply.calls.map(run)));

console.log((await ask(messages)).text);
