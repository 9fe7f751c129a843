// Lab 5: a loop that lasts. One way to pass.
// It needs only Node 18 or newer.

// %% set-up

// %% request

// %% user

// %% declare

// %% read-reply

// %% arguments

// %% results

// %% closing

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

/** Send one request, waiting out any 429, and return the response. */
async function send(path, body, retries = 3) {
  const response = await fetch(BASE_URL + path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  if (response.ok) return response;
  if (response.status === 429 && retries) {
    const seconds = Number(response.headers.get("Retry-After") ?? 1);
    await new Promise((resume) => setTimeout(resume, seconds * 1000));
    return send(path, body, retries - 1);
  }
  const problem = await response.json();
  console.error(`HTTP ${response.status}: ${(problem.error ?? problem).message}`);
  process.exit(1);
}

const CONTEXT_TOKENS = 1500;
const STEP_BUDGET = 10;

/** Drop the oldest replies, each with its results, until the rest fits. */
function trim(groups) {
  while (JSON.stringify([groups, TOOLS]).length / 4 > CONTEXT_TOKENS) {
    const steps = groups.filter((group) => group.isStep);
    // The newest results are the ones that the model is waiting for.
    if (steps.length < 2) return;
    groups.splice(groups.indexOf(steps[0]), 1);
  }
}

/** A group is a question, an answer, or a step: a reply with the results of its calls. */
async function takeTurn(groups, question) {
  groups.push({ messages: [user(question)] });
  for (let step = 0; step <= STEP_BUDGET; step++) {
    trim(groups);
    const messages = groups.flatMap((group) => group.messages);
    // With the budget spent, the model has to answer from what it has.
    const build = step < STEP_BUDGET ? requestBody : closingBody;
    const reply = readReply(await (await send(PATH, build(messages, TOOLS))).json());
    if (!reply.calls.length) {
      groups.push({ messages: reply.messages });
      return reply.text;
    }
    const results = resultMessages(reply.calls.map(run));
    groups.push({ isStep: true, messages: [...reply.messages, ...results] });
  }
}

const transcript = [];
console.log(await takeTurn(transcript, "Audit this week's orders."));
console.log(await takeTurn(transcript, "Tell me when the last parcel arrives."));
