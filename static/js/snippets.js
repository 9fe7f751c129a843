// Gives a page's Python snippets their Run and Edit.
import { Cell } from "./runner/cell.js";

const cells = new Map();
const roots = () => [...document.querySelectorAll("[data-snippet]")];

/** The cells that come before this snippet in its file. */
function cellsBefore(root) {
  const script = roots().filter((each) => each.dataset.script === root.dataset.script);
  return script.slice(0, Math.max(script.indexOf(root), 0)).map((each) => cells.get(each.dataset.snippet));
}

function adopt() {
  for (const root of roots()) {
    const key = root.dataset.snippet;
    if (!cells.has(key)) cells.set(key, new Cell(root, { key, language: "python", earlier: () => cellsBefore(root) }));
    // A change of dialect brings fresh copies. The old ones hold the edits and the output.
    else if (cells.get(key).root !== root) root.replaceWith(cells.get(key).root);
  }
}

document.addEventListener("htmx:oobAfterSwap", adopt);
adopt();
