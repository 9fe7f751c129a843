// The player of sequence diagrams and other stepped figures. The server draws every step; this only chooses which is current.
import { revealChange } from "./listing.js";

const still = matchMedia("(prefers-reduced-motion: reduce)");
const timers = new WeakMap();

const scrubber = (seq) => seq.querySelector(".seq-controls input");
const stepsOf = (seq) => [...seq.querySelector(".seq-steps").children];
const currentOf = (seq) => stepsOf(seq).findIndex((step) => step.hasAttribute("aria-current"));

/** Bring a chart's current row into view, and send its message along the arrow. */
export function presentRow(chart, { animate = true } = {}) {
  const row = chart.querySelector(".seq-row[aria-current]");
  if (!row) return;
  const moving = animate && !still.matches;
  const box = row.querySelector(".seq-band").getBoundingClientRect();
  const frame = chart.getBoundingClientRect();
  const offCentre = box.top + box.height / 2 - (frame.top + frame.height / 2) - 20;
  const arrow = row.querySelector(".seq-arrow");
  const travel = moving && arrow && pathOf(arrow, chart);
  chart.scrollBy({ top: offCentre, behavior: moving ? "smooth" : "instant" });
  chart.querySelector(".seq-packet")?.remove();
  if (travel) sendPacket(chart, travel);
}

function pathOf(arrow, chart) {
  const line = arrow.getBoundingClientRect();
  const frame = chart.getBoundingClientRect();
  const y = line.top + line.height / 2 - frame.top + chart.scrollTop;
  const ends = [line.left, line.right].map((x) => `translate(${x - frame.left}px, ${y}px)`);
  if (arrow.x1.baseVal.value > arrow.x2.baseVal.value) ends.reverse();
  return { ends, colour: getComputedStyle(arrow).stroke };
}

function sendPacket(chart, { ends, colour }) {
  const packet = chart.appendChild(document.createElement("span"));
  packet.className = "seq-packet";
  packet.style.color = colour;
  packet.animate(
    { transform: ends, opacity: [0, 1, 1, 1, 1, 0] },
    { duration: 850, easing: "ease-in-out" },
  );
}

function select(items, index) {
  items.forEach((item, at) => {
    if (at === index) item.setAttribute("aria-current", "step");
    else item.removeAttribute("aria-current");
  });
}

function show(seq, wanted, { animate = true, announce = animate } = {}) {
  const steps = stepsOf(seq);
  const index = Math.max(0, Math.min(wanted, steps.length - 1));
  const rows = seq.querySelectorAll(".seq-row");
  select(steps, index);
  select(rows, index);
  for (const piece of seq.querySelectorAll("[data-since]")) {
    const { since, until } = piece.dataset;
    piece.classList.toggle("absent", index < +since || index > +until);
    piece.classList.toggle("now", index === +since);
  }
  const ids = [...(rows[index]?.querySelectorAll(".chip") ?? [])].map((chip) => chip.dataset.call);
  for (const chip of seq.querySelectorAll(".chip")) {
    chip.classList.toggle("paired", ids.includes(chip.dataset.call));
  }
  const input = scrubber(seq);
  input.value = index + 1;
  input.setAttribute("aria-valuetext", `Step ${index + 1} of ${steps.length}`);
  const caption = [...steps[index].firstElementChild.children].map((line) => line.textContent);
  if (announce) seq.querySelector("[role=status]").textContent = caption.join(". ");
  revealChange(steps[index]);
  presentRow(seq.querySelector(".seq-stage"), { animate });
}

function setPlaying(seq, playing) {
  clearTimeout(timers.get(seq));
  seq.classList.toggle("playing", playing);
  seq.querySelector(".seq-play span").textContent = playing ? "Pause" : "Play";
}

function playFrom(seq, index, options) {
  const steps = stepsOf(seq);
  show(seq, index, options);
  setPlaying(seq, index < steps.length - 1 && seq.isConnected);
  if (!seq.classList.contains("playing")) return;
  // Long enough to read the caption.
  const pause = 1200 + 22 * steps[index].firstElementChild.textContent.length;
  timers.set(seq, setTimeout(() => playFrom(seq, index + 1, options), pause));
}

let hasPlayed = false;

/** Play a diagram when the reader first stops at it, unless they get to its controls first. */
export function playOnArrival(seq) {
  if (!seq || hasPlayed || still.matches) return;
  let timer;
  function start() {
    if (!seq.isConnected) return;
    hasPlayed = true;
    // Nobody asked for it, so it does not talk over a screen reader.
    playFrom(seq, 0, { announce: false });
  }
  const watcher = new IntersectionObserver(
    (entries) => {
      clearTimeout(timer);
      if (hasPlayed) {
        setPlaying(seq, false);
        watcher.disconnect();
      } else if (entries.at(-1).isIntersecting) timer = setTimeout(start, 500);
    },
    { rootMargin: "0px 0px -40%" },
  );
  watcher.observe(seq);
  for (const type of ["pointerdown", "focusin"]) {
    seq.addEventListener(type, () => {
      hasPlayed = true;
      clearTimeout(timer);
      watcher.disconnect();
    });
  }
}

function go(seq, index) {
  setPlaying(seq, false);
  show(seq, index);
}

const actions = {
  back: (seq) => go(seq, currentOf(seq) - 1),
  next: (seq) => go(seq, currentOf(seq) + 1),
  restart: (seq) => go(seq, 0),
  end: (seq) => go(seq, Infinity),
  play(seq) {
    const at = currentOf(seq);
    if (seq.classList.contains("playing")) setPlaying(seq, false);
    else playFrom(seq, at === stepsOf(seq).length - 1 ? 0 : at);
  },
};
const keys = { ArrowLeft: "back", ArrowRight: "next", Home: "restart", End: "end" };

document.addEventListener("click", ({ target }) => {
  const seq = target.closest(".seq");
  if (!seq) return;
  const row = target.closest(".seq-row");
  if (row) go(seq, [...seq.querySelectorAll(".seq-row")].indexOf(row));
  else actions[target.closest("[data-seq]")?.dataset.seq]?.(seq);
});

document.addEventListener("input", ({ target }) => {
  if (target.matches(".seq-controls input")) go(target.closest(".seq"), target.value - 1);
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const seq = target.closest?.(".seq");
  // A payload scrolls with these keys, and the scrubber already answers to them.
  if (!seq || !keys[key] || target.matches(".code, input")) return;
  if (event.altKey || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  actions[keys[key]](seq);
});

/** Hold the transcript at its fullest height, so that it grows without moving the page. */
function reserveTranscript(seq) {
  const list = seq.querySelector(".seq-transcript .tiles");
  if (!list) return;
  for (const tile of list.children) tile.classList.remove("absent");
  list.style.minHeight = `${list.offsetHeight}px`;
}

/** Lay out a diagram's hidden steps, one a frame, so that stepping to one has only to paint it. */
async function layOutAhead(seq) {
  for (const step of stepsOf(seq)) {
    await new Promise(requestAnimationFrame);
    step.firstElementChild.getBoundingClientRect();
  }
}

const approaching = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      approaching.unobserve(target);
      layOutAhead(target);
    }
  },
  { rootMargin: "50%" },
);

function prepare(root) {
  for (const seq of root.matches(".seq") ? [root] : root.querySelectorAll(".seq")) {
    reserveTranscript(seq);
    show(seq, currentOf(seq), { animate: false });
    approaching.observe(seq);
  }
}

// Swapping a diagram for another with its id, as a change of dialect does, keeps its step.
const places = new Map();
document.addEventListener("htmx:beforeSwap", () => {
  for (const seq of document.querySelectorAll(".seq")) {
    places.set(seq.id, [currentOf(seq), stepsOf(seq).length]);
  }
});
document.addEventListener("htmx:afterSwap", () => {
  for (const seq of document.querySelectorAll(".seq")) {
    const [index, length] = places.get(seq.id) ?? [];
    if (length === stepsOf(seq).length) select(stepsOf(seq), index);
  }
});
document.addEventListener("htmx:load", ({ target }) => prepare(target));
