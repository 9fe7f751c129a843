// The lab's editor: one program for each language, run against the learner's own base URL.
import { Cell } from "./runner/cell.js";

const choices = document.querySelector(".lab-languages");
const baseUrl = () => document.querySelector("[data-base-url]")?.dataset.baseUrl;

/** The first run gets a base URL, just as the button on the page does. */
async function connect() {
  const form = document.querySelector("#lab-start");
  if (form) await htmx.ajax("post", form.action, { source: form });
  if (!baseUrl()) throw new Error("No base URL");
  return baseUrl();
}

function download(cell) {
  const { file, placeholder } = cell.root.dataset;
  // Without a server the draft is still worth having, with its placeholder.
  return connect().catch(() => "").then((url) => {
    const source = url ? cell.source.replace(placeholder, JSON.stringify(url)) : cell.source;
    const href = URL.createObjectURL(new Blob([source], { type: "text/plain" }));
    Object.assign(document.createElement("a"), { href, download: file }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

/** A starter opens with its plumbing, and the work begins at the first TODO. */
function scrollToWork(root) {
  const todo = [...root.querySelectorAll(".c1")].find((comment) => comment.textContent.includes("TODO:"));
  const editor = root.querySelector(".editor");
  if (todo && !editor.scrollTop) editor.scrollTop = todo.offsetTop - editor.clientHeight / 3;
}

let refresh;
function showChecksSoon() {
  refresh ??= setTimeout(() => {
    refresh = null;
    const poll = document.querySelector("#lab-traffic [hx-get]");
    if (poll) htmx.ajax("get", poll.getAttribute("hx-get"), { source: poll }).catch(() => {});
  }, 200);
}

function warnOfUngraded(cell, paths) {
  const stray = paths.find((path) => !path.startsWith(`${new URL(baseUrl()).pathname}/`));
  const advice = "The checks see only what goes to your base URL, which the page puts in `LAB_URL`.";
  if (stray) cell.output?.note(`This run sent a request to \`${stray}\`, which this lab does not grade. ${advice}`, "notice warn");
}

for (const root of document.querySelectorAll(".lab-code .runnable")) {
  const { lab, language } = root.dataset;
  const environment = async () => ({ LAB_URL: await connect() });
  let paths;
  const onExchange = ({ path }) => (paths.push(path), showChecksSoon());
  const cell = new Cell(root, { key: `lab:${lab}:${language}`, language, environment, onExchange });
  root.addEventListener("run-started", () => (paths = []));
  root.addEventListener("run-ended", () => warnOfUngraded(cell, paths));
  root.querySelector('[data-code="download"]').addEventListener("click", () => download(cell));
  const opened = cell.open();
  opened.then(() => scrollToWork(root));
  choices.addEventListener("change", () => opened.then(() => scrollToWork(root)));
}

try {
  choices.querySelector(`[value="${localStorage.getItem("lab-language")}"]`)?.click();
  choices.addEventListener("change", ({ target }) => localStorage.setItem("lab-language", target.value));
} catch {
  // Storage is blocked, so the choice lasts until a reload.
}
