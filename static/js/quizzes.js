// Checkpoints, the exam and review. The forms work without this; it adds drafts and focus.
import { forgetUnsent, noteEdit, restoreUnsent, stampSubmission } from "./drafts.js";
import "./ordering.js";

const sheetForm = (element) => element.closest?.(".sheet form[data-draft]");
// By the id of a sheet that is being checked: the ids of the questions that were open.
const checking = new Map();

function showOutcome(sheet, open) {
  const outcomes = open.map((id) => sheet.querySelector(`#${id} :is(.question-problem, .feedback)`));
  const first = outcomes.find(Boolean);
  first?.focus({ preventScroll: true });
  first?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("input", ({ target }) => {
  const form = sheetForm(target);
  if (!form) return;
  const question = target.closest(".question");
  question.classList.remove("wrong");
  question.querySelector(".question-problem")?.classList.add("outdated");
  target.removeAttribute("aria-invalid");
  noteEdit(form);
});

// In the capture phase, so that htmx sends what this writes.
document.addEventListener(
  "submit",
  ({ target }) => {
    if (!sheetForm(target)) return;
    stampSubmission(target);
    const open = target.querySelectorAll(".question:has(fieldset:enabled)");
    checking.set(target.closest(".sheet").id, [...open].map((question) => question.id));
  },
  true,
);

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (sheetForm(detail.elt) && detail.xhr.status === 200) forgetUnsent(detail.elt);
});

document.addEventListener("htmx:load", ({ target }) => {
  restoreUnsent(target);
  if (!checking.has(target.id)) return;
  showOutcome(target, checking.get(target.id));
  checking.delete(target.id);
});

restoreUnsent(document);
