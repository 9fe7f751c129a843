// Saves each answer as it is typed. Until the server has it, a copy waits in this tab.
import { showInChosenOrder } from "./ordering.js";

const page = Math.random().toString(36).slice(2);
let revision = 0;
// By question id: the body of the request that will save it.
export const unsent = new Map();
// By sheet id: when the server last took something from this page.
export const savedAt = new Map();
const timers = new Map();
export const otherTabs = new BroadcastChannel("answers");

const formOf = (id) => document.getElementById(id)?.closest("form[data-draft]");

// Storage can be blocked or full, and then the copy lasts only as long as the page.
function storage(method, id, value) {
  try {
    const { owner, draft } = formOf(id).dataset;
    return sessionStorage[method](`draft:${owner}:${draft}:${id}`, value);
  } catch {
    return null;
  }
}

function report(form, text, failed = false) {
  const status = form.querySelector(".sheet-status");
  if (status.textContent !== text) status.textContent = text;
  status.classList.toggle("failed", failed);
}

function saveAfter(id, delay) {
  clearTimeout(timers.get(id));
  timers.set(id, setTimeout(save, delay, id));
}

export function forget(id) {
  unsent.delete(id);
  storage("removeItem", id);
}

export function announce(form) {
  savedAt.set(form.closest(".sheet").id, performance.now());
  otherTabs.postMessage(form.dataset.draft);
}

export async function save(id) {
  const body = unsent.get(id);
  const form = formOf(id);
  if (!body || !form) return;
  const headers = { "X-CSRFToken": new FormData(form).get("csrfmiddlewaretoken") };
  const options = { method: "POST", headers, body, keepalive: document.hidden };
  const [status, text] = await fetch(form.dataset.draft, options)
    .then(async (reply) => [reply.status, await reply.text()])
    .catch(() => [0]);
  if (unsent.get(id) !== body || !form.isConnected) return;
  const question = document.getElementById(id);
  if (status === 200 || status === 410) {
    forget(id);
    announce(form);
    form.elements[`${id}-seen`].value = text;
    question.querySelector(".conflict")?.remove();
    if (![...unsent.keys()].some((other) => formOf(other) === form)) report(form, "Draft saved");
    if (status === 410 || question.dataset.behind) htmx.trigger(question, "draft-behind");
  } else {
    const plain = [403, 413].includes(status) && !text.includes("<");
    report(form, plain ? text : "Not saved yet. Your answers are still here.", true);
    if (status === 409) htmx.trigger(question, "draft-conflict");
    else if (!status || status === 429 || status >= 500) saveAfter(id, 5000);
  }
}

/** The fields by which the server orders this page's requests. */
export const stamp = () => ({ page, revision: ++revision });

export function noteEdit({ id }) {
  const form = formOf(id);
  const fields = [...new FormData(form)].filter(([name]) => name.startsWith(id));
  unsent.set(id, new URLSearchParams([...fields, ...Object.entries({ question: id, owner: form.dataset.owner, ...stamp() })]));
  storage("setItem", id, unsent.get(id));
  if (!form.querySelector(".sheet-status.failed")) report(form, "");
  saveAfter(id, 500);
}

export function showEdited(question) {
  if (question.classList.contains("wrong")) question.querySelector(".outcome").open = false;
  question.classList.remove("wrong");
  question.querySelector(".question-problem")?.classList.add("outdated");
}

export function restoreUnsent(root) {
  for (const fieldset of root.querySelectorAll(".sheet .question > fieldset:enabled")) {
    const question = fieldset.parentElement;
    const values = unsent.get(question.id) ?? new URLSearchParams(storage("getItem", question.id) ?? "");
    if (!values.has("page")) continue;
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
    unsent.set(question.id, values);
    saveAfter(question.id, 0);
  }
}

addEventListener("online", () => [...unsent.keys()].forEach(save));
document.addEventListener("visibilitychange", () => document.hidden && [...unsent.keys()].forEach(save));
