// The worker that runs Python. Starting takes seconds, so it lasts until it has run a learner's own
// code, which may have changed any module in any way.
import { UNREACHABLE, base64, begin, exchanged, print, report } from "./reporting.js";

const NOT_FETCHED =
  "This site does not have Python for the browser yet. Whoever runs it can get that with " +
  "`courseapp fetch-python`, or `python manage.py fetch-python` in a clone.";
const loaded = new Set();
let pyodide, harness;

class NotFetched extends Error {}

// With a literal name, `collectstatic` would take the call for a JavaScript import.
const pythonModule = (name) => pyodide.pyimport(name);

/** A `fetch` that reports progress through files of these sizes. */
function counting(label, files) {
  const total = Object.values(files).reduce((sum, size) => sum + size, 0);
  const plainFetch = fetch;
  let done = 0;
  async function count(reader) {
    for (let piece; !(piece = await reader.read()).done; ) {
      done += piece.value.length;
      report("loading", { text: `Loading ${label}…`, share: done / total });
    }
  }
  report("loading", { text: `Loading ${label}…`, share: 0 });
  return async (...request) => {
    const response = await plainFetch(...request).catch(unloadable);
    if (!response.ok) unloadable();
    await count(response.clone().body.getReader()).catch(unloadable);
    return response;
  };
}

// Reported from here, because Pyodide only logs a failed download and then waits for ever.
function unloadable() {
  report("broken", { text: "Python could not be downloaded. Check the connection, and run it again." });
  return new Promise(() => {});
}

async function unpack(response) {
  const archive = await (await response).arrayBuffer();
  pyodide.unpackArchive(archive, "zip", { extractDir: pythonModule("site").getsitepackages()[0] });
}

function writer(isError) {
  const decoder = new TextDecoder();
  const write = (bytes) => (print(decoder.decode(bytes, { stream: true }), isError), bytes.length);
  return { write };
}

async function start({ folder, modules, groups, abi }) {
  if (!groups.pyodide) throw new NotFetched();
  const plainFetch = fetch;
  // The scripts are imported, and so cannot be counted.
  const counted = Object.entries(groups.pyodide).filter(([name]) => !name.endsWith(".mjs"));
  self.fetch = counting("Python", Object.fromEntries(counted));
  const own = fetch(modules);
  const { loadPyodide } = await import(`${folder}pyodide.mjs`).catch(unloadable);
  // Packages come from this site's own list, so Pyodide's is left empty.
  const lockFileContents = { info: { abi_version: abi }, packages: {} };
  pyodide = await loadPyodide({ indexURL: folder, lockFileContents });
  self.fetch = plainFetch;
  pyodide.setStdin({ stdin: () => null });
  pyodide.setStdout(writer(false));
  pyodide.setStderr(writer(true));
  await unpack(own);
  harness = pythonModule("courseapp.engine.snippets.in_browser");
}

async function loadPackages({ folder, groups }, sources) {
  const wanted = JSON.parse(harness.groups_to_load(sources)).filter((group) => !loaded.has(group));
  if (wanted.some((group) => !groups[group])) throw new NotFetched();
  if (wanted.length) {
    const files = Object.assign({}, ...wanted.map((group) => groups[group]));
    const get = counting(wanted.at(-1), files);
    await Promise.all(Object.keys(files).map((name) => unpack(get(folder + name))));
    for (const group of wanted) loaded.add(group);
    pythonModule("importlib").invalidate_caches();
  }
  if (loaded.size) report("loading", { text: "Importing packages…" });
  harness.import_packages(sources);
}

/** `urllib` waits for its reply, which only a synchronous request allows. */
function send(json) {
  const { method, url, headers, body, seconds, isShown } = JSON.parse(json);
  const request = new XMLHttpRequest();
  try {
    request.open(method, url, false);
    Object.assign(request, { responseType: "arraybuffer", timeout: seconds * 1000 });
    for (const [name, value] of headers) {
      if (!/^(host|content-length|user-agent)$/i.test(name)) request.setRequestHeader(name, value);
    }
    request.send(body ? Uint8Array.from(atob(body), (byte) => byte.charCodeAt(0)) : null);
  } catch (error) {
    return JSON.stringify({ failure: error.name === "TimeoutError" ? "timed out" : UNREACHABLE });
  }
  const { status, statusText: reason } = request;
  const response = base64(request.response);
  exchanged({ method, url, request: body, status, response, isShown });
  return JSON.stringify({ status, reason, headers: request.getAllResponseHeaders(), body: response });
}

export function serve(setup) {
  self.onmessage = async ({ data }) => {
    const sources = JSON.stringify(data.sources);
    try {
      if (!harness) await start(setup);
      await loadPackages(setup, sources);
      if (data.isPreparation) return report("ended", { isWell: true, isReusable: true });
      const isReusable = !JSON.parse(harness.positions_to_run(sources)).some((position) => data.edited[position]);
      begin();
      report("ended", { isWell: harness.run(sources, JSON.stringify(data.environment), send), isReusable });
    } catch (error) {
      if (!(error instanceof NotFetched)) report("broken", { text: `Python stopped: ${error.message ?? error}` });
      else if (setup.isBeingFetched) report("later", { text: "The site is still fetching Python…" });
      else report("broken", { text: NOT_FETCHED });
    }
  };
}
