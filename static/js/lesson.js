// Keeps the reader's place, and their figures' settings, while the dialect changes around them.
import "./contents.js";
import { playOnArrival } from "./diagram.js";

const dialectSwitch = document.querySelector("#switch");
const blocks = () => [...document.querySelectorAll(".book-text [data-line]:not(.has-only, .framework-entry *)")];
// The morphing declaration's tabs are dialects, so they follow the switch instead.
const controls = () => [...document.querySelectorAll(".passage input[name]:not([type=hidden], :disabled, .morph *)")];
// The eye rests a little below the top of the window.
const eyeLine = () => innerHeight / 4;
const mainDiagram = () => document.querySelector(".book-text .seq");
const resync = () => import("./resync.js");
let place;
let settings;
let askedAt;

/** The blocks from the reader's eye upwards: the first may not exist in the next dialect. */
function notePlace() {
  return blocks()
    .map((block) => ({ line: block.dataset.line, box: block.getBoundingClientRect() }))
    .filter(({ box }) => box.top <= eyeLine())
    .reverse();
}

function restorePlace() {
  const byLine = new Map(blocks().map((block) => [block.dataset.line, block]));
  const { line, box } = place.find((each) => byLine.has(each.line)) ?? {};
  if (!line) return;
  const now = byLine.get(line).getBoundingClientRect();
  // Hold still whichever edge of the block the reader can see, or else the same share of it.
  const share = box.top > 0 ? 0 : Math.min(1, (eyeLine() - box.top) / box.height);
  scrollBy(0, now.top + share * now.height - (box.top + share * box.height));
}

const keyOf = (input) => input.id || `${input.name} ${input.labels[0].textContent}`;
const stateOf = (input) => (input.type === "radio" ? "checked" : "value");

function noteSettings() {
  const chosen = controls().filter((input) => input.type !== "radio" || input.checked);
  return new Map(chosen.map((input) => [keyOf(input), input[stateOf(input)]]));
}

function restoreSettings() {
  for (const input of controls().filter((each) => settings.has(keyOf(each)))) {
    input[stateOf(input)] = settings.get(keyOf(input));
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

function announce() {
  const { title } = dialectSwitch.querySelector("[aria-current]");
  document.querySelector("#switch-status").textContent = `Payloads are now in ${title}.`;
  dropFromAddress("dialect");
}

/** An earlier choice left in the address would undo the new one on reload. */
function dropFromAddress(choice) {
  const url = new URL(location);
  url.searchParams.delete(choice);
  history.replaceState(history.state, "", url);
}

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id === "framework-entry") dropFromAddress("framework");
});

dialectSwitch.addEventListener("htmx:beforeRequest", () => {
  askedAt = performance.now();
  resync().catch(() => {});
});

dialectSwitch.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.shouldSwap) return;
  place = notePlace();
  settings = noteSettings();
  document.body.classList.add("changing-dialect");
});

dialectSwitch.addEventListener("htmx:afterSwap", async () => {
  const sheets = dialectSwitch.querySelector("template");
  sheets.remove();
  restoreSettings();
  restorePlace();
  announce();
  (await resync()).adopt(sheets.content, askedAt);
  restorePlace();
});

// Diagrams take their final height once they have loaded.
dialectSwitch.addEventListener("htmx:afterSettle", () => {
  restorePlace();
  document.body.classList.remove("changing-dialect");
  playOnArrival(mainDiagram());
});

playOnArrival(mainDiagram());
