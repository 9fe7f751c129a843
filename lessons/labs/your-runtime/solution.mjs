// Lab 4: the three gates. One way to pass.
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

/** A failure whose message is written for the model. */
class Refusal extends Error {}

function parse(call) {
  try {
    return argumentsOf(call);
  } catch (error) {
    throw new Refusal(`the arguments are not valid JSON (${error.message}). Send them again.`);
  }
}

/** Enough for these two tools. In a real runtime, use Zod or Ajv. */
function validate(name, args) {
  const { properties, required } = SCHEMAS[name];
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

function run(call) {
  const { name } = call;
  if (!Object.hasOwn(SCHEMAS, name)) {
    const known = Object.keys(SCHEMAS).join(", ");
    throw new Refusal(`there is no tool named ${name}. Use one of: ${known}.`);
  }
  const args = parse(call);
  validate(name, args);
  authorize(name, args);
  return JSON.stringify(FUNCTIONS[name](args));
}

const messages = [user("My kettle arrived broken. Can you help?")];
for (let step = 0; step < 12; step++) {
  const reply = readReply(await (await send(PATH, requestBody(messages, TOOLS))).json());
  // Some providers withhold a broken call. Keep nothing, and ask again.
  if (!reply.calls.length && !reply.text) continue;
  if (!reply.calls.length) {
    console.log(reply.text);
    break;
  }
  const results = [];
  for (const call of reply.calls) {
    try {
      results.push({ call, text: run(call) });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // Every call gets a result. An error that the model can read is what allows a retry.
      results.push({ call, text: `Error: ${error.message}`, isError: true });
    }
  }
  messages.push(...reply.messages, ...resultMessages(results));
}
