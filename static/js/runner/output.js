// What appears under the code: progress, what it prints, and the requests that it made.

// The server draws no more than this, in practice/runner/recorded.py.
const MOST_DRAWN = 25;
const LARGEST_DRAWING = 1_000_000;

export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const withCode = (text) => text.split("`").map((piece, index) => (index % 2 ? element("code", "", piece) : piece));

export class Output {
  exchanges = [];
  progress = element("progress", "");
  text = element("pre", "run-text");
  root = element("div", "run-output", this.progress, this.text);

  /** With `onExchange`, the requests are that function's to show. */
  constructor(status, onExchange) {
    this.status = status;
    this.exchanged = onExchange ?? ((exchange) => this.exchanges.push(exchange));
    this.progress.ariaLabel = "Loading";
    Object.assign(this.text, { tabIndex: 0, role: "log", ariaLabel: "Output" });
    this.loading("Starting…");
  }

  #become(state, status) {
    this.root.dataset.runState = state;
    if (this.status.textContent !== status) this.status.textContent = status;
    this.progress.hidden = state !== "loading";
  }

  loading(status, share) {
    this.#become("loading", status);
    if (share < 1) this.progress.value = share;
    else this.progress.removeAttribute("value");
  }

  running() {
    this.#become("running", "Running…");
  }

  print(text, isError) {
    const className = isError ? "run-error" : "";
    if (this.text.lastChild?.className === className) this.text.lastChild.firstChild.appendData(text);
    else this.text.append(element("span", className, text));
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => (this.text.scrollTop = this.text.scrollHeight));
  }

  note(text, className = "muted") {
    this.root.append(element("p", `run-remark ${className}`, ...withCode(text)));
  }

  async end({ isWell, status, why }) {
    if (why) this.note(why, "notice warn");
    else if (!this.text.hasChildNodes()) this.note(isWell ? "It ran, and printed nothing." : "It printed nothing.");
    await this.#drawExchanges();
    this.root.style.minHeight = "";
    this.#become(isWell ? "done" : "failed", status);
  }

  /** Returns the drawing's markup, which the server makes with the lessons' own components. */
  async #drawing(exchanges) {
    const body = JSON.stringify(exchanges);
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body, signal: AbortSignal.timeout(10_000) };
    const [response] = await Promise.all([fetch("/runner/exchanges/", request), import("../diagram.js")]);
    if (!response.ok) throw new Error(response.statusText);
    return response.text();
  }

  async #drawExchanges() {
    if (!this.exchanges.length) return;
    // The last requests are the ones that explain how a run ended.
    const drawn = this.exchanges.slice(-MOST_DRAWN);
    while (drawn.length && JSON.stringify(drawn).length > LARGEST_DRAWING) drawn.shift();
    if (!drawn.length) return this.note("Its last request is too large to draw.");
    if (drawn.length < this.exchanges.length) this.note(`Of ${this.exchanges.length} requests, these are the last ${drawn.length}.`);
    try {
      const holder = element("details", "run-exchanges");
      holder.innerHTML = await this.#drawing(drawn);
      holder.prepend(element("summary", "", drawn.length === 1 ? "Its request" : `Its ${drawn.length} requests`));
      // Folded unless something went wrong, so that what follows the snippet stays in sight.
      holder.open = drawn.some(({ status }) => status !== 200) || Boolean(holder.querySelector(".notice"));
      this.root.append(holder);
      htmx.trigger(holder, "htmx:load");
    } catch {
      this.note("Its requests could not be drawn. Run it again in a moment.");
    }
  }
}
