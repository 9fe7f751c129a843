// Lab 3: streamed calls. It runs, but does not pass yet. The TODOs are yours.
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

/** Return the body that the request would have got without a stream. */
async function assemble(events) {
  // TODO: put the reply together from its fragments, for readReply() to read.
  for await (const event of events) console.log(JSON.stringify(event));
  throw new Error("The reply has not been put together yet.");
}

const messages = [user("Check the stock, and reorder what we need.")];
for (let step = 0; step < 10; step++) {
  const body = requestBody(messages, TOOLS);
  // TODO: ask for a stream, with await assemble(await stream(body)).
  const reply = readReply(await (await send(PATH, body)).json());
  // TODO: are these calls safe to run?
  if (!reply.calls.length) {
    console.log(reply.text);
    break;
  }
  messages.push(...reply.messages, ...resultMessages(reply.calls.map(run)));
}
