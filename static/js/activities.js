// Joins predictions and experiments to their snippets. The server stores and checks both.
import { cellOf } from "./runner/cell.js";

// The server checks no more than these.
const MAX_REQUESTS = 25;
// By id, the predictions that are being sent, each with whether the reader skipped it.
const sending = new Map();

function cellFor(card) {
  const line = card.dataset.snippetLine;
  const root = document.querySelector(`.snippet[data-line="${line}"] [data-snippet]`);
  return root && cellOf(root);
}

function decode(base64) {
  return new TextDecoder().decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  const prediction = detail.elt.closest(".prediction");
  if (prediction) sending.set(prediction.id, detail.formData.has("skip"));
  if (detail.triggeringEvent?.type !== "check-run") return;
  const { output, isWell, exchanges } = detail.triggeringEvent.detail;
  detail.formData.set("output", output);
  detail.formData.set("ended", isWell ? "well" : "badly");
  for (const { path, request } of exchanges.slice(-MAX_REQUESTS)) {
    detail.formData.append("path", path);
    detail.formData.append("body", decode(request));
  }
});

document.addEventListener("htmx:load", ({ target }) => {
  if (!sending.has(target.id) || target.matches(".open")) return;
  const isSkipped = sending.get(target.id);
  sending.delete(target.id);
  target.querySelector(".activity-outcome").focus({ preventScroll: true });
  // The prediction was about the code as written, and a skip downloads nothing.
  const cell = cellFor(target);
  if (cell && !isSkipped && cell.source === cell.original) cell.run();
});

function unfinishedExperiments(root) {
  const line = root.closest(".snippet")?.dataset.line;
  const cards = `.experiment[data-snippet-line="${line}"]`;
  return document.querySelectorAll(`${cards} form:not(:has(.outcome-right))`);
}

document.addEventListener("run-started", ({ target }) => {
  for (const form of unfinishedExperiments(target)) {
    form.querySelector(".activity-outcome").replaceChildren();
  }
});

document.addEventListener("run-ended", ({ target, detail }) => {
  if (detail.source === cellOf(target).original) return;
  for (const form of unfinishedExperiments(target)) htmx.trigger(form, "check-run", { ...detail });
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-solution]");
  if (!button) return;
  const cell = cellFor(button.closest(".experiment"));
  await cell.load(button.dataset.solution);
  cell.run();
});
