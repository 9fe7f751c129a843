// The worker that runs JavaScript, once. The program is a module, and behaves as it would in Node.
import { UNREACHABLE, base64, begin, exchanged, print, report } from "./reporting.js";

const NO_IMPORTS =
  "Code in the page cannot import or require a module, whether a package or one of Node’s. " +
  "Use fetch, which needs no import, or download the program and run it with Node.";
const native = { fetch, setTimeout, setInterval, clearTimeout };
// The timers and requests that keep the program alive.
const pending = new Set();
let address, thrown;

function shown(value) {
  if (value instanceof Error) return described(value);
  if (typeof value !== "object" || value === null) return String(value);
  const plain = (_, each) => (each instanceof Map || each instanceof Set ? [...each] : each);
  try {
    return JSON.stringify(value, plain, 2);
  } catch {
    return String(value);
  }
}

/** The error with the program's own lines, whichever way this browser writes a stack. */
function described(error, line) {
  const frames = String(error?.stack).split("\n").filter((frame) => frame.includes(address));
  const lines = frames.map((frame) => frame.split(`${address}:`)[1]?.split(":")[0]);
  const places = [...new Set(lines.length ? lines : [line])].filter(Boolean);
  return [String(error), ...places.map((place) => `    at line ${place}`)].join("\n");
}

function fail(error, line) {
  // Each browser has its own words for a module that it cannot load.
  const isImport = /^TypeError: .*(module (specifier|name|script)|imported module|bare specifier)|^ReferenceError: .*\brequire\b/i.test(error);
  print(`${isImport ? NO_IMPORTS : described(error, line)}\n`, true);
  report("ended", { isWell: false });
}

async function recordedFetch(...details) {
  const request = new Request(...details);
  pending.add(request);
  try {
    const sent = base64(await request.clone().arrayBuffer());
    const response = await native.fetch.call(self, request).catch((error) => {
      throw error instanceof TypeError ? new TypeError(UNREACHABLE) : error;
    });
    const body = base64(await response.clone().arrayBuffer());
    exchanged({ method: request.method, url: request.url, request: sent, status: response.status, response: body });
    return response;
  } finally {
    pending.delete(request);
  }
}

function imitateNode(env) {
  for (const name of ["log", "info", "debug", "dir", "table", "warn", "error"]) {
    console[name] = (...values) => print(`${values.map(shown).join(" ")}\n`, /warn|error/.test(name));
  }
  self.process = { env, stdout: { write: (text) => print(String(text)) }, exit: (code) => report("ended", { isWell: !code }) };
  self.fetch = recordedFetch;
  self.setTimeout = (work, delay, ...values) => {
    const id = native.setTimeout.call(self, () => (pending.delete(id), work(...values)), delay);
    pending.add(id);
    return id;
  };
  self.setInterval = (...details) => {
    const id = native.setInterval.apply(self, details);
    pending.add(id);
    return id;
  };
  self.clearTimeout = self.clearInterval = (id) => (pending.delete(id), native.clearTimeout.call(self, id));
}

/** Reading a reply takes a few turns of its own, so one quiet moment is not yet the end. */
async function idle() {
  for (let quiet = 0; quiet < 5; quiet = pending.size ? 0 : quiet + 1) {
    await new Promise((resume) => native.setTimeout.call(self, resume, 10));
  }
}

export function serve() {
  self.addEventListener("error", (event) => {
    event.preventDefault();
    fail(event.error ?? thrown ?? event.message, event.filename === address && event.lineno);
  });
  self.addEventListener("unhandledrejection", (event) => (event.preventDefault(), fail(event.reason)));
  self.onmessage = async ({ data: { sources, environment } }) => {
    address = URL.createObjectURL(new Blob([sources.at(-1)], { type: "text/javascript" }));
    imitateNode(environment);
    begin();
    try {
      await import(address);
    } catch (error) {
      // Only as an event does a syntax error give its line. WebKit's event leaves out the error.
      return reportError((thrown = error));
    }
    await idle();
    report("ended", { isWell: true });
  };
}
