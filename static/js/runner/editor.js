// A see-through textarea over the highlighted listing. The browser supplies selection, undo, input
// methods and a phone's keyboard; this adds colour, line numbers and indentation.
import { highlight } from "./highlighting.js";
import { element } from "./output.js";

const INDENTS = { python: "    ", javascript: "  " };
let editors = 0;

export class Editor {
  area = element("textarea", "");
  #numbers = element("pre", "editor-numbers");
  #isLeaving = false;

  /** `listing` is the `<pre>` that shows the code, and goes on holding it for the Copy button. */
  constructor(listing, language, source) {
    Object.assign(this, { code: listing.querySelector("code"), language, indent: INDENTS[language] });
    const keys = element("p", "editor-keys", "Tab indents. To leave, press Esc and then Tab. Ctrl+Enter runs.");
    keys.id = `editor-keys-${++editors}`;
    Object.assign(this.area, { value: source, wrap: "off", spellcheck: false, ariaLabel: "Code" });
    for (const name of ["autocapitalize", "autocomplete", "autocorrect"]) this.area.setAttribute(name, "off");
    this.area.setAttribute("aria-describedby", keys.id);
    listing.removeAttribute("tabindex");
    listing.ariaHidden = this.#numbers.ariaHidden = "true";

    const sheet = element("div", "editor-sheet");
    listing.replaceWith(element("div", "editor", this.#numbers, sheet), keys, this.#touchKeys());
    sheet.append(listing, this.area);
    this.area.addEventListener("input", () => this.#paint());
    this.area.addEventListener("keydown", (event) => this.#onKey(event));
    this.area.addEventListener("beforeinput", (event) => this.#onTyping(event));
    // The textarea outgrows the listing for a moment as it is typed in, and must not slip over it.
    this.area.addEventListener("scroll", () => this.area.scrollTo(0, 0));
    this.#paint();
  }

  /** Replace everything, as one step that can be undone. */
  replace(source) {
    const focused = document.activeElement;
    this.#type(source, 0, this.area.value.length);
    this.area.setSelectionRange(0, 0);
    focused.focus({ preventScroll: true });
  }

  /** Show text that was typed elsewhere, without taking the focus. */
  show(source) {
    this.area.value = source;
    this.#paint();
  }

  #paint() {
    const { value } = this.area;
    this.code.replaceChildren(highlight(value, this.language));
    this.#numbers.textContent = value.split("\n").map((_, index) => index + 1).join("\n");
  }

  #type(text, from = this.area.selectionStart, to = this.area.selectionEnd) {
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(from, to);
    // Deprecated, and still the only edit that joins the browser's own history of undo.
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  #lineStart() {
    return this.area.value.slice(0, this.area.selectionStart).lastIndexOf("\n") + 1;
  }

  #shift(isOutward) {
    const { value, selectionStart: start, selectionEnd: end } = this.area;
    const from = this.#lineStart();
    if (start === end && !isOutward) return this.#type(this.indent);
    const lineEnd = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
    const before = value.slice(from, lineEnd);
    const after = isOutward
      ? before.replaceAll(new RegExp(`^ {1,${this.indent.length}}`, "gm"), "")
      : before.replaceAll(/^(?=.)/gm, this.indent);
    if (after === before) return;
    this.#type(after, from, lineEnd);
    const caret = Math.max(from, start + after.length - before.length);
    this.area.setSelectionRange(...(start === end ? [caret, caret] : [from, from + after.length]));
  }

  #onKey(event) {
    if (event.key === "Tab" && !this.#isLeaving && !event.ctrlKey && !event.altKey && !event.metaKey) {
      event.preventDefault();
      this.#shift(event.shiftKey);
    }
    if (event.key !== "Shift") this.#isLeaving = event.key === "Escape";
  }

  // Not on `keydown`, since a phone's keyboard does not say which key was pressed.
  #onTyping(event) {
    const { value, selectionStart: start, selectionEnd: end } = this.area;
    const line = value.slice(this.#lineStart(), start);
    const [margin] = line.match(/^ */);
    if (event.inputType === "insertLineBreak") {
      event.preventDefault();
      this.#type(`\n${margin}${/[:([{]\s*$/.test(line) ? this.indent : ""}`);
    } else if (event.inputType === "deleteContentBackward" && start === end && line && line === margin) {
      event.preventDefault();
      this.#type("", start - (line.length % this.indent.length || this.indent.length), start);
    }
  }

  /** A phone's keyboard has no Tab and no Ctrl. */
  #touchKeys() {
    const inHistory = (command) => () => (this.area.focus({ preventScroll: true }), document.execCommand(command));
    const actions = { Indent: () => this.#shift(false), Outdent: () => this.#shift(true), Undo: inHistory("undo"), Redo: inHistory("redo") };
    const buttons = Object.entries(actions).map(([name, onclick]) =>
      Object.assign(element("button", "button small quiet", name), { type: "button", onclick }),
    );
    const row = element("div", "editor-touch", ...buttons);
    // Taking the focus would close the keyboard.
    row.addEventListener("mousedown", (event) => event.preventDefault());
    return row;
  }
}
