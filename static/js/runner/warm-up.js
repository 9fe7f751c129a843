// Once Run has been pressed in this browser, Python starts by itself as a cell nears the screen.
const FLAG = "has-run-code";
const cells = new Map();
// The cells near the screen. Those not yet prepared for are also in `due`.
const near = new Set();
const due = new Set();
let isWarming = false;

function isWanted() {
  try {
    return localStorage.getItem(FLAG) && !navigator.connection?.saveData;
  } catch {
    return false;
  }
}

// One cell at a time, so that Run never waits behind cells that have been scrolled past.
async function warmUp() {
  if (isWarming || !due.size || !isWanted()) return;
  isWarming = true;
  try {
    const [{ prepare }] = await Promise.all([import("./runs.js"), import("./output.js")]);
    for (const cell of due) {
      due.delete(cell);
      if (!(await prepare(cell.sources))) break;
    }
  } catch {
    // The site cannot be reached, which Run will say.
  }
  isWarming = false;
}

const observer = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      for (const set of [near, due]) set[isIntersecting ? "add" : "delete"](cells.get(target));
    }
    warmUp();
  },
  { rootMargin: "150% 0px" },
);

export function warmUpNear(cell) {
  cells.set(cell.root, cell);
  observer.observe(cell.root);
}

/** Remembers that Run was pressed, and starts another Python if that run has ended the last. */
export function noteRun() {
  try {
    localStorage.setItem(FLAG, "yes");
  } catch {
    // Storage is blocked, so Python starts only at Run.
  }
  for (const cell of near) due.add(cell);
  warmUp();
}
