// Saves each answer as it is typed.
import { Autosave } from "./autosave.js";
import { showInChosenOrder } from "./ordering.js";

// By sheet id: when the server last took something from this page.
export const savedAt = new Map();
export const otherTabs = new BroadcastChannel("answers");

const formOf = (id) => document.getElementById(id)?.closest("form[data-draft]");

function report(form, text, failed = false) {
  const status = form.querySelector(".sheet-status");
  if (status.textContent !== text) status.textContent = text;
  status.classList.toggle("failed", failed);
}

export function announce(form) {
  savedAt.set(form.closest(".sheet").id, performance.now());
  otherTabs.postMessage(form.dataset.draft);
}

export const answers = new Autosave({
  locate: (id) => formOf(id) && { url: formOf(id).dataset.draft, owner: formOf(id).dataset.owner },
  onSaved(id, seen, status) {
    const [form, question] = [formOf(id), document.getElementById(id)];
    announce(form);
    form.elements[`${id}-seen`].value = seen;
    question.querySelector(".conflict")?.remove();
    if (![...answers.unsent.keys()].some((other) => formOf(other) === form)) report(form, "Draft saved");
    if (status === 410 || question.dataset.behind) htmx.trigger(question, "draft-behind");
  },
  onRefused(id, message, status) {
    report(formOf(id), message || "Not saved yet. Your answers are still here.", true);
    if (status === 409) htmx.trigger(document.getElementById(id), "draft-conflict");
  },
});

export function noteEdit({ id }) {
  const form = formOf(id);
  answers.queue(id, [...[...new FormData(form)].filter(([name]) => name.startsWith(id)), ["question", id]]);
  if (!form.querySelector(".sheet-status.failed")) report(form, "");
}

export function showEdited(question) {
  if (question.classList.contains("wrong")) question.querySelector(".outcome").open = false;
  question.classList.remove("wrong");
  question.querySelector(".question-problem")?.classList.add("outdated");
}

export function restoreUnsent(root) {
  for (const fieldset of root.querySelectorAll(".sheet .question > fieldset:enabled")) {
    const question = fieldset.parentElement;
    const values = answers.resume(question.id);
    if (!values) continue;
    for (const control of fieldset.querySelectorAll("[name]")) {
      const mine = values.getAll(control.name);
      if (control.matches("[type=radio], [type=checkbox]")) control.checked = mine.includes(control.value);
      else if (!control.options) control.value = mine[0] ?? "";
      else control.value = [...control.options].find(({ value }) => value && mine.includes(value))?.value ?? "";
    }
    fieldset.querySelectorAll(".ordering").forEach(showInChosenOrder);
    showEdited(question);
    // It may have been typed in another dialect than the page now shows.
    question.dataset.behind = true;
  }
}
