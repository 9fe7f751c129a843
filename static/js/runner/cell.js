// A listing with its controls: the draft, the editor and the latest run. The editor and the runner
// load when they are first used, so that a page which is only read never pays for them.
import { openDraft, saveCode } from "./code-drafts.js";
import { noteRun, warmUpNear } from "./warm-up.js";

const cells = new WeakMap();

/** The cell that holds this element. Its root sends `run-started` and `run-ended`, which bubble. */
export const cellOf = (element) => cells.get(element.closest(".runnable"));

export class Cell {
  /** `earlier()` gives the cells that this one may build on, and `environment()` its variables. */
  constructor(root, { key, language, earlier = () => [], environment = () => ({}), onExchange }) {
    Object.assign(this, { root, key, language, earlier, environment, onExchange });
    cells.set(root, this);
    this.original = root.querySelector(".code").textContent;
    this.source = openDraft(key, this) || this.original;
    this.status = root.querySelector(".run-status");
    for (const name of ["run", "stop", "edit", "reset"]) this.#button(name)?.addEventListener("click", () => this[name]());
    root.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.run();
    });
    if (this.source !== this.original) this.open();
    if (language === "python") warmUpNear(this);
  }

  get sources() {
    return [...this.earlier(), this].map((cell) => cell.source);
  }

  #button(name) {
    return this.root.querySelector(`[data-code="${name}"]`);
  }

  #hide(name, isHidden) {
    const button = this.#button(name);
    if (isHidden && button === document.activeElement) this.#button("run").focus();
    if (button) button.hidden = isHidden;
  }

  #showControls() {
    this.#hide("stop", !this.stopper);
    this.#hide("edit", Boolean(this.editor));
    this.#hide("reset", this.source === this.original && !this.output);
    this.#button("run").ariaDisabled = String(Boolean(this.stopper));
  }

  #save() {
    this.source = this.editor.area.value;
    this.#showControls();
    saveCode(this.key, this.source === this.original ? "" : this.source);
    if (!this.root.querySelector(".draft-status.failed")) this.showSaving("");
  }

  /** Show code that was saved elsewhere. */
  async show(source) {
    this.source = source || this.original;
    (await this.open()).show(this.source);
  }

  showSaving(text, hasFailed = false, conflict) {
    const status = this.root.querySelector(".draft-status");
    if (status.textContent !== text) status.textContent = text;
    status.classList.toggle("failed", hasFailed);
    const asked = this.root.querySelector(".conflict");
    if (conflict && !asked) status.parentElement.after(conflict);
    if (hasFailed || !asked) return;
    if (asked.contains(document.activeElement)) this.#button("run").focus();
    asked.remove();
  }

  #unreachable() {
    this.status.textContent = "The server cannot be reached. Reload the page when it is back.";
  }

  async open() {
    const { Editor } = await import("./editor.js");
    if (!this.editor) {
      this.editor = new Editor(this.root.querySelector(".code"), this.language, this.source);
      this.editor.area.addEventListener("input", () => this.#save());
    }
    this.#showControls();
    return this.editor;
  }

  edit() {
    this.open().then(({ area }) => area.focus({ preventScroll: true }), () => this.#unreachable());
  }

  /** Put `source` in the editor, as one step that can be undone. */
  async load(source) {
    (await this.open()).replace(source);
  }

  #announce(name, detail) {
    this.root.dispatchEvent(new CustomEvent(name, { bubbles: true, detail }));
  }

  stop() {
    this.stopper?.abort();
  }

  reset() {
    this.stop();
    if (this.source !== this.original) this.editor.replace(this.original);
    this.output?.root.remove();
    this.output = null;
    this.status.textContent = "";
    this.#showControls();
  }

  async run() {
    if (this.stopper) return;
    const { signal } = (this.stopper = new AbortController());
    const { source } = this;
    let outcome = { status: "Could not run", why: "It could not start. Check the connection, and run it again." };
    this.#announce("run-started", { source });
    try {
      const [{ Output }, { run }] = await Promise.all([import("./output.js"), import("./runs.js")]);
      const output = new Output(this.status, this.onExchange);
      // The page would jump if the last run's output gave up its room before the new one came.
      output.root.style.minHeight = `${this.output?.root.offsetHeight ?? 0}px`;
      this.output?.root.remove();
      this.root.append((this.output = output).root);
      this.#showControls();
      const environment = await this.environment();
      const edited = [...this.earlier(), this].map((cell) => cell.source !== cell.original);
      outcome = await run({ language: this.language, sources: this.sources, edited, environment }, output, signal);
      noteRun();
      if (this.output === output) await output.end(outcome);
    } catch {
      if (this.output) await this.output.end(outcome);
      else this.#unreachable();
    } finally {
      this.stopper = null;
      this.#showControls();
    }
    const { text, exchanges = [] } = this.output ?? {};
    const result = { source, isWell: Boolean(outcome.isWell), status: outcome.status, output: text?.textContent ?? "", exchanges };
    this.#announce("run-ended", result);
    return result;
  }
}
