// The workbench: selecting steps, showing new ones arrive, and keeping the learner's place.
import { presentRow } from "./diagram.js";
import { revealChange } from "./listing.js";
import "./unsent.js";
import "./review.js";

const still = matchMedia("(prefers-reduced-motion: reduce)");
const $ = (selector) => document.querySelector(selector);
const SCROLLERS = [".pg-talk ol", ".pg-chart .seq-chart"];
// However much simulated time a move took, it is shown in at most this.
const LONGEST_WAIT_MS = 3000;
let before = null;
let wanted = null;

function select(link, then) {
  const step = Number(link.dataset.step) || null;
  wanted = step;
  htmx.ajax("get", `${link.getAttribute("href").split("#")[0]}&dialect=${$("#panes").dataset.dialect}`, {
    source: "#selector",
    target: "#panes",
    select: "#panes",
    swap: "outerHTML show:none",
  }).then(then, () => {
    // Either a later selection replaced this one, or the page's failure notice has reported it.
    if (wanted === step) wanted = null;
  });
}

function centre(list) {
  const item = list?.querySelector("[aria-current]")?.parentElement;
  if (!item) return;
  const top = item.offsetTop - (list.clientHeight - item.offsetHeight) / 2;
  list.scrollTo({ top, left: item.offsetLeft - list.clientWidth / 2 });
}

/** New steps appear one after another, each after the simulated time that the one before took. */
function revealFrom(first) {
  const steps = [...document.querySelectorAll(".seq-row a")].slice(first - 1);
  const gap = Math.min(160, 1300 / steps.length);
  const waits = steps.map((step) => Number(step.dataset.wait));
  const pace = Math.min(1, LONGEST_WAIT_MS / waits.reduce((sum, wait) => sum + wait, 1));
  const starts = waits.reduce((times, wait) => [...times, times.at(-1) + gap + wait * pace], [0]);
  for (const link of document.querySelectorAll(".pg-talk [data-step], .pg-chart [data-step]")) {
    if (link.dataset.step < first) continue;
    // Not on the link: htmx copies the style attribute of anything with an id, against the CSP.
    link.parentElement.classList.add("pg-fresh");
    link.parentElement.style.animationDelay = `${starts[link.dataset.step - first]}ms`;
  }
}

let replaying;
function replayStream() {
  const stream = $(".pg-stream");
  if (!stream) return;
  const list = stream.querySelector("ol");
  const rows = [...list.children];
  let index = 0;
  clearInterval(replaying);
  replaying = setInterval(() => {
    rows[index - 1]?.classList.remove("arrived");
    const row = rows[index++];
    if (!row?.isConnected) return clearInterval(replaying);
    row.classList.add("arrived");
    list.scrollTop = list.scrollHeight;
    stream.querySelector("pre").textContent = row.dataset.assembled;
  }, (Number(stream.dataset.wait) || Math.min(350 * rows.length, 7000)) / rows.length);
  for (const row of rows) row.classList.remove("arrived");
}

function present({ firstNew, animate }) {
  if (!$("#panes")) return;
  wanted = null;
  centre($(".pg-talk ol"));
  centre($(".pg-meter ol"));
  const part = $(".pg-parts [aria-current]");
  part?.parentElement.scrollTo({ left: part.offsetLeft - part.parentElement.clientWidth / 2 });
  const chart = $(".pg-chart .seq-chart");
  if (chart) presentRow(chart, { animate });
  revealChange($("#panes"));
  if (still.matches) return;
  if (firstNew) revealFrom(Number(firstNew));
  if (animate) replayStream();
}

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-replay]")) replayStream();
  const link = event.target.closest("#panes [data-step]");
  if (!link || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  // On a narrow screen the reasons are below the fold.
  const showWhy = () => $("#why")?.scrollIntoView({ block: "nearest" });
  select(link, event.target.closest(".pg-ask-why") && showWhy);
});

/** The step that a key leads to, in the diagram or in a list whose rows select steps. */
function linkFor({ key, target }) {
  const by = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1, Home: -Infinity, End: Infinity }[key];
  const list = by && target.closest("#panes .seq-chart, .pg-talk ol, .pg-meter ol, .pg-wire-head");
  if (!list) return undefined;
  const isRows = list.matches("ol");
  const links = [...(isRows ? list : $(".pg-chart")).querySelectorAll(isRows ? "a" : ".seq-row a")];
  // From the step last asked for, so that a quick run of presses loses none.
  const from = isRows ? links.indexOf(target) : (wanted ?? Number($("#panes").dataset.current)) - 1;
  if (!Number.isFinite(by)) return links.at(by < 0 ? 0 : -1);
  // Past either end of the diagram lies the next part of a long run, if there is one.
  return links[from + by] ?? (isRows ? null : $(`#${by < 0 ? "earlier" : "later"}[data-step="0"]`));
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.metaKey || event.ctrlKey) && event.target.matches(".pg-controls textarea")) {
    event.target.form.querySelector(".primary").click();
  }
  const link = event.altKey ? undefined : linkFor(event);
  if (link !== undefined) event.preventDefault();
  if (!link) return;
  link.focus({ preventScroll: true });
  select(link);
});

// A change of dialect keeps the tab, the open editor and the step.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (!detail.elt.closest(".dialect-switch")) return;
  const kept = [$(".pg-tabs [aria-current]").search.slice(1), $("[data-selected]")?.dataset.selected];
  detail.path = [detail.path, ...kept].filter(Boolean).join("&");
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.shouldSwap) return;
  const isMove = detail.requestConfig.verb === "post";
  before = { isMove, tops: SCROLLERS.map((selector) => $(selector)?.scrollTop ?? 0) };
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (!before) return;
  const { isMove, tops } = before;
  before = null;
  SCROLLERS.forEach((selector, index) => $(selector)?.scrollTo({ top: tops[index] }));
  present({ firstNew: $("#panes")?.dataset.firstNew, animate: true });
  const isSelection = target.id === "panes";
  const news = isSelection ? ".pg-caption" : "[data-announce], .pg-talk li:last-child";
  if (isMove || isSelection) {
    $("#announcer").textContent = [...document.querySelectorAll(news)].map((each) => each.textContent).join(" ");
  }
  if ($("#problem") && !isSelection) focusProblem();
  else if (document.activeElement === document.body) focusNext(isMove);
});

/** An editor has no line numbers, so put its caret where the error says. */
function focusProblem() {
  const field = $('[aria-invalid="true"]') ?? $("#problem");
  const message = field.parentElement.querySelector(".errorlist") ?? $("#problem");
  const [, line, column] = message.textContent.match(/line (\d+), column (\d+)/) ?? [];
  if (line && field instanceof HTMLTextAreaElement) {
    const above = field.value.split("\n").slice(0, line - 1);
    const at = above.join("").length + above.length + (column - 1);
    field.setSelectionRange(at, at);
  }
  field.focus();
}

/** The control that was pressed has gone, so go to whatever comes next. */
function focusNext(isMove) {
  const next = $('[data-focus="first"]') ?? $("[data-focus]") ?? $(".pg-tabs [aria-current]");
  // Focusing a text box would raise a phone's keyboard over the run.
  const raisesKeyboard = isMove && next.id === "prompt" && matchMedia("(pointer: coarse)").matches;
  (raisesKeyboard ? $("#tab-run") : next).focus();
}

const isNew = location.hash === "#new";
if (isNew) history.replaceState(history.state, "", location.pathname);
present({ firstNew: isNew && 1, animate: isNew });
if (isNew) $("#step")?.focus();
