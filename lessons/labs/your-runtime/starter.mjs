// Lab 4: the three gates. It runs, but does not pass yet. The TODOs are yours.
// It needs only Node 18 or newer.

// %% set-up

// %% send

// %% request

// %% user

// %% declare

// %% read-reply

// %% arguments

// %% results

// %% object-of

// %% get-stock

const FUNCTIONS = { get_stock: getStock, refund_order: ({ amount }) => ({ refunded: amount }) };
const SCHEMAS = {
  get_stock: objectOf({ sku: { type: "string" } }),
  refund_order: objectOf({
    order_id: { type: "string" },
    amount: { type: "number", exclusiveMinimum: 0 },
  }),
};
const TOOLS = [
  declare("get_stock", "Units of one product on hand.", SCHEMAS.get_stock),
  declare("refund_order", "Refund part of an order.", SCHEMAS.refund_order),
];

function run(call) {
  // TODO: parse, validate and authorize before running anything.
  return JSON.stringify(FUNCTIONS[call.name](argumentsOf(call)));
}

const messages = [user("My kettle arrived broken. Can you help?")];
for (let step = 0; step < 12; step++) {
  const reply = readReply(await (await send(PATH, requestBody(messages, TOOLS))).json());
  // TODO: a reply with no calls and no text is not an answer.
  if (!reply.calls.length) {
    console.log(reply.text);
    break;
  }
  const results = [];
  for (const call of reply.calls) {
    try {
      results.push({ call, text: run(call) });
    } catch (error) {
      // TODO: what does the model get to hear about this?
      console.log(`Skipping a call: ${error.message}`);
    }
  }
  messages.push(...reply.messages, ...resultMessages(results));
}
