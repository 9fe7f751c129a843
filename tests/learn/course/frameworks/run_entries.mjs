// Runs the Vercel AI SDK's entries, each with its proof, and records the requests that they send.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { format } from "node:util";

const send = fetch;
globalThis.assert = assert;
globalThis.fetch = async (url, options) => {
  const response = await send(url, options);
  globalThis.requests.push({ status: response.status, body: JSON.parse(options.body) });
  return response;
};

const outcomes = {};
for (const [slug, { shown, proof }] of Object.entries(await json(process.stdin))) {
  let printed = "";
  globalThis.requests = [];
  console.log = (...values) => {
    printed += `${format(...values)}\n`;
  };
  const accepted = "assert.deepEqual([...new Set(requests.map(({ status }) => status))], [200]);";
  writeFileSync(`${slug}.mjs`, [shown, accepted, proof].join("\n"));
  outcomes[slug] = await import(`./${slug}.mjs`).then(
    () => ({ printed }),
    (error) => ({ error: error.stack }),
  );
}
process.stdout.write(JSON.stringify(outcomes));
