// Lab 2: a strict tool. One way to pass.
// It needs only Node 18 or newer.

// %% set-up

// %% send

// %% request

// %% user

// %% read-reply

// %% arguments

// %% results

// %% declare-strict

// %% force

function bookReturn({ quantity }) {
  return { fee: 3 * quantity };
}

const SCHEMA = {
  type: "object",
  properties: {
    order_id: { type: "string" },
    reason: { type: "string", enum: ["damaged", "wrong_item", "unwanted"] },
    quantity: { type: "integer" },
    // "Required, but may be null" is the "optional" that every strict mode takes.
    note: { type: ["string", "null"] },
  },
  required: ["order_id", "reason", "quantity", "note"],
  additionalProperties: false,
};
const TOOLS = [declare("book_return", "Book the return of items, and give the fee.", SCHEMA)];

const run = (call) => ({ call, text: JSON.stringify(bookReturn(argumentsOf(call))) });
const messages = [user("I would like to send these mugs back.")];
let body = requestBody(messages, TOOLS, force("book_return"));
while (true) {
  const reply = readReply(await (await send(PATH, body)).json());
  if (!reply.calls.length) {
    console.log(reply.text);
    break;
  }
  messages.push(...reply.messages, ...resultMessages(reply.calls.map(run)));
  // Left forced, the model would have to call again on every request.
  body = requestBody(messages, TOOLS);
}
