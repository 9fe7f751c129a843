// Lab 3: streamed calls. One way to pass.
// It needs only Node 18 or newer.

// %% set-up

// %% send

// %% request

// %% user

// %% declare

// %% read-reply

// %% arguments

// %% results

// %% events

// %% stream

// %% assemble

// %% object-of

// %% get-stock

const FUNCTIONS = { get_stock: getStock, reorder: ({ quantity }) => ({ ordered: quantity }) };
const sku = { type: "string" };
const TOOLS = [
  declare("get_stock", "Units of one product on hand.", objectOf({ sku })),
  declare("reorder", "Order more units.", objectOf({ sku, quantity: { type: "integer" } })),
];

function run(call) {
  return { call, text: JSON.stringify(FUNCTIONS[call.name](argumentsOf(call))) };
}

const messages = [user("Check the stock, and reorder what we need.")];
for (let step = 0; step < 10; step++) {
  const reply = readReply(await assemble(await stream(requestBody(messages, TOOLS))));
  // Run nothing, keep nothing, and ask again. With a real model, raise the limit too.
  if (reply.stop === CUT_OFF) continue;
  if (!reply.calls.length) {
    console.log(reply.text);
    break;
  }
  messages.push(...reply.messages, ...resultMessages(reply.calls.map(run)));
}
