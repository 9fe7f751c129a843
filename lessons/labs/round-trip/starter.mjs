// Lab 1: one round trip. It runs, but does not pass yet. The TODOs are yours.
// It needs only Node 18 or newer.

// %% set-up

// %% send

// %% request

// %% user

// %% get-stock

// TODO: declare get_stock.
const TOOLS = [];

const messages = [user("Is the kettle in stock?")];
const response = await send(PATH, requestBody(messages, TOOLS));
console.log(JSON.stringify(await response.json(), null, 2));

// TODO: append the model's message, run its call, append the result, and ask again.
