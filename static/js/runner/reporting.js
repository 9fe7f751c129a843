// How a worker tells the page what is happening. runs.js receives these messages.
import { CHARACTERS } from "./limits.js";

export const UNREACHABLE =
  "No reply. Either the server is down, or this address is not one of this site’s mock, " +
  "lab and traffic APIs, which are all that code in the page may reach.";

// Another worker could outlive the run. The policy has to allow one, for Firefox's imports.
delete self.Worker;

let printed = 0;

export const report = (type, details = {}) => postMessage({ type, ...details });

export function begin() {
  printed = 0;
  report("running");
}

export function print(text, isError = false) {
  // One character past the limit is what tells the page that there was more.
  if (text && printed <= CHARACTERS) report("output", { text: text.slice(0, CHARACTERS + 1), isError });
  printed += text.length;
}

export function base64(buffer) {
  const bytes = new Uint8Array(buffer);
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(text);
}

/** Bodies are in base64, since Bedrock's streams are binary. Headers are left out. */
export function exchanged({ method, url, request, status, response, isShown = true }) {
  const path = new URL(url).pathname;
  report("exchange", { isShown: isShown && method === "POST", exchange: { path, request, status, response } });
}
