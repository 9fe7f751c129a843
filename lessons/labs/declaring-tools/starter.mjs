// Lab 2: a strict tool. It runs, but does not pass yet. The TODOs are yours.
// It needs only Node 18 or newer.

// %% set-up

// %% send

// %% request

// %% user

// %% read-reply

// %% arguments

// %% results

// %% declare

function bookReturn({ quantity }) {
  return { fee: 3 * quantity };
}

// TODO: finish the schema, describe the tool, and have declare() make it strict.
const SCHEMA = {
  type: "object",
  properties: { order_id: { type: "string" } },
  required: ["order_id"],
};
const TOOLS = [declare("book_return", "?", SCHEMA)];

const run = (call) => ({ call, text: JSON.stringify(bookReturn(argumentsOf(call))) });
const messages = [user("I would like to send these mugs back.")];
// TODO: pass a choice that forces the tool, but not for ever.
let body = requestBody(messages, TOOLS);
while (true) {
  const reply = readReply(await (await send(PATH, body)).json());
  if (!reply.calls.length) {
    console.log(reply.text);
    break;
  }
  messages.push(...reply.messages, ...resultMessages(reply.calls.map(run)));
  body = requestBody(messages, TOOLS);
}
