// Lab 5: a loop that lasts. It runs, but does not pass yet. The TODOs are yours.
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

function getHistory({ order_id }) {
  const scan = (_, index) => `order ${order_id}: scanned at depot ${index + 1}`;
  return Array.from({ length: 30 }, scan).join("\n");
}

const TEXT = { type: "string" };
const FUNCTIONS = { get_history: getHistory, track_shipment: () => "in transit" };
const TOOLS = [
  declare("get_history", "Every scan of an order.", objectOf({ order_id: TEXT })),
  declare("track_shipment", "Where a parcel is now.", objectOf({ tracking_number: TEXT })),
];

const run = (call) => ({ call, text: FUNCTIONS[call.name](argumentsOf(call)) });

async function takeTurn(messages, question) {
  messages.push(user(question));
  // TODO: give the turn a budget.
  while (true) {
    // TODO: trim the messages to fit, and make send() wait out a 429.
    const reply = readReply(await (await send(PATH, requestBody(messages, TOOLS))).json());
    messages.push(...reply.messages);
    if (!reply.calls.length) return reply.text;
    messages.push(...resultMessages(reply.calls.map(run)));
  }
}

const transcript = [];
console.log(await takeTurn(transcript, "Audit this week's orders."));
console.log(await takeTurn(transcript, "Tell me when the last parcel arrives."));
