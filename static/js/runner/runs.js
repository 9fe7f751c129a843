// Runs code in a worker, one run at a time, and holds it to the limits.
import { CHARACTERS, REQUESTS, SECONDS } from "./limits.js";

const workers = new Map();
let queue = Promise.resolve();
let waiting = 0;
// The view of the run that is next, which shows the progress of a preparation ahead of it.
let watcher;
let preparation;

function discard(language) {
  workers.get(language)?.terminate();
  workers.delete(language);
}

function attempt({ language, ...job }, view, signal) {
  if (!workers.has(language)) workers.set(language, new Worker(`/runner/${language}.js`, { type: "module" }));
  const worker = workers.get(language);
  const tally = { characters: 0, requests: 0 };
  return new Promise((resolve) => {
    let timer;
    const stop = () => end({ status: "Stopped" });
    function end(outcome, isReusable = false) {
      clearTimeout(timer);
      signal.removeEventListener("abort", stop);
      worker.onmessage = worker.onerror = null;
      if (!isReusable) discard(language);
      resolve(outcome);
    }
    const handlers = {
      loading: ({ text, share }) => view.loading(text, share),
      running() {
        timer ??= setTimeout(end, SECONDS * 1000, { status: "Stopped", why: `A run may last ${SECONDS} seconds.` });
        view.running();
      },
      output({ text, isError }) {
        const room = CHARACTERS - tally.characters;
        tally.characters += text.length;
        if (room > 0) view.print(text.slice(0, room), isError);
        if (room >= 0 && text.length > room) view.print(`\n[Only the first ${CHARACTERS.toLocaleString("en")} characters are shown.]\n`, true);
      },
      exchange({ exchange, isShown }) {
        if (isShown) view.exchanged(exchange);
        if (++tally.requests >= REQUESTS) end({ status: "Stopped", why: `A run may make ${REQUESTS} requests.` });
      },
      ended: ({ isWell, isReusable }) => end({ isWell, status: isWell ? "Done" : "Failed" }, isReusable),
      broken: ({ text }) => end({ status: "Could not run", why: String(text) }),
      later: ({ text }) => (view.loading(text), end(null)),
    };
    signal.addEventListener("abort", stop);
    worker.onmessage = ({ data }) => Object.hasOwn(handlers, data?.type) && handlers[data.type](data);
    worker.onerror = () => end({ status: "Could not run", why: "The runner did not load. Check the connection, and run it again." });
    worker.postMessage(job);
  });
}

async function runInTurn(program, view, signal) {
  while (!signal.aborted) {
    const outcome = await attempt(program, view, signal);
    if (outcome) return outcome;
    await new Promise((resume) => setTimeout(resume, 1000));
  }
  return { status: "Stopped" };
}

/** Starts Python and imports what the sources need, without running them. Says whether it did. */
export function prepare(sources) {
  if (waiting) return false;
  const view = { loading: (text, share) => watcher?.loading(text, share), print() {} };
  preparation = new AbortController();
  const { signal } = preparation;
  queue = queue.then(() => signal.aborted || attempt({ language: "python", sources, isPreparation: true }, view, signal));
  return queue.then((outcome) => outcome?.isWell);
}

/** Resolves to `{isWell, status, why}`. `view` hears of progress, output and requests. */
export function run(program, view, signal) {
  if (waiting++) view.loading("Waiting for another run to end…");
  else watcher = view;
  // JavaScript does not wait for Python to start, and Stop ends a start that has stalled.
  if (program.language !== "python") preparation?.abort();
  signal.addEventListener("abort", () => watcher === view && preparation?.abort());
  const turn = queue.then(() => ((watcher = null), runInTurn(program, view, signal))).finally(() => waiting--);
  queue = turn.catch(() => {});
  const stopped = new Promise((resolve) => signal.addEventListener("abort", () => resolve({ status: "Stopped" })));
  return Promise.race([turn, stopped]);
}
