// Checkpoints, the exam and review. The forms work without this; it adds drafts and focus.
import { stamp } from "./autosave.js";
import { announce, answers, noteEdit, otherTabs, restoreUnsent, showEdited } from "./drafts.js";

const isSheet = (element) => element.matches?.("form[data-draft]");
// By the id of a sheet that is being checked: its open questions' ids, each with its unsent draft.
const checking = new Map();

document.addEventListener("input", ({ target }) => {
  const question = target.closest("form[data-draft] .question");
  if (!question) return;
  target.removeAttribute("aria-invalid");
  showEdited(question);
  noteEdit(question);
});

document.addEventListener("click", ({ target }) => {
  const question = target.closest(".question");
  if (!question || !target.matches("[data-change-to]")) return;
  question.querySelector("[name$='-dialect']").value = target.dataset.changeTo;
  // A place in one dialect's request is no place in another's.
  for (const place of question.querySelectorAll("[type=radio]")) place.checked = false;
  question.dataset.behind = true;
  noteEdit(question);
  answers.save(question.id);
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (!isSheet(detail.elt)) return;
  Object.assign(detail.parameters, stamp());
  detail.path += `?reader=${document.querySelector(".dialect-switch [aria-current]")?.dataset.dialect ?? ""}`;
  const open = [...detail.elt.querySelectorAll(".question:has(fieldset:enabled)")];
  checking.set(detail.target.id, open.map(({ id }) => [id, answers.unsent.get(id)]));
});

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (!isSheet(detail.elt) || detail.xhr.status !== 200) return;
  // What was typed while the request was away is still to be saved.
  for (const [id, draft] of checking.get(detail.target.id)) if (answers.unsent.get(id) === draft) answers.forget(id);
  announce(detail.elt);
});

document.addEventListener("htmx:load", ({ target }) => {
  if (!checking.has(target.id)) return;
  restoreUnsent(target);
  const outcomes = checking.get(target.id).map(([id]) => target.querySelector(`#${id} :is(.question-problem, .feedback)`));
  const first = outcomes.find(Boolean);
  first?.focus({ preventScroll: true });
  first?.scrollIntoView({ block: "nearest" });
});

const resync = () => import("./resync.js");
let behind = false;

function catchUp(isBehind) {
  behind ||= isBehind;
  if (document.hidden || !behind) return;
  behind = false;
  resync().then(({ refresh }) => refresh(), () => (behind = true));
}

otherTabs.onmessage = ({ data }) => catchUp([...document.forms].some((form) => form.dataset.draft === data));
addEventListener("pageshow", ({ persisted }) => catchUp(persisted));
document.addEventListener("visibilitychange", () => catchUp(false));
document.addEventListener("draft-behind", () => catchUp(true));
document.addEventListener("draft-conflict", async ({ target }) => (await resync()).offerChoice(target));
restoreUnsent(document);
