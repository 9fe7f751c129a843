// Saves answers as they are typed. Until the server has them, a copy waits in this tab.
import { showInChosenOrder } from "./ordering.js";

const PAUSE_MS = 500;
const RETRY_MS = 5000;
const timers = new Map();
const restored = new WeakSet();

const storageKey = (form) => `draft:${form.elements.revision.dataset.owner}:${form.dataset.draft}`;

// Storage can be blocked or full, and then the server's copy is the only one.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

function report(form, text, failed = false) {
  const status = form.querySelector(".sheet-status");
  if (status.textContent !== text) status.textContent = text;
  status.classList.toggle("failed", failed);
}

function cancelSave(form) {
  clearTimeout(timers.get(form));
  timers.delete(form);
}

function saveAfter(form, delay) {
  cancelSave(form);
  timers.set(form, setTimeout(save, delay, form));
}

function stamp(form) {
  const { revision } = form.elements;
  revision.value = Math.max(Date.now(), Number(revision.value || revision.dataset.saved) + 1);
}

async function save(form, keepalive = false) {
  cancelSave(form);
  if (!form.isConnected) return;
  const body = new URLSearchParams(new FormData(form));
  const sent = fetch(form.dataset.draft, { method: "POST", body, keepalive });
  const { status } = await sent.catch(() => ({ status: 0 }));
  if (!form.isConnected || form.elements.revision.value !== body.get("revision")) return;
  if (status === 204) {
    forgetUnsent(form);
    report(form, "Draft saved");
  } else if (status === 409) {
    report(form, "This has been answered since the page loaded. Check to bring it up to date.", true);
  } else {
    report(form, "Not saved yet. Your answers are still here.", true);
    if (status === 0 || status === 429 || status >= 500) saveAfter(form, RETRY_MS);
  }
}

export function noteEdit(form) {
  stamp(form);
  const values = new URLSearchParams(new FormData(form));
  values.delete("csrfmiddlewaretoken");
  withStorage((storage) => storage.setItem(storageKey(form), values));
  if (!form.querySelector(".sheet-status.failed")) report(form, "");
  saveAfter(form, PAUSE_MS);
}

export function stampSubmission(form) {
  stamp(form);
  // If the submission fails, the draft must still get through.
  saveAfter(form, RETRY_MS);
}

export function forgetUnsent(form) {
  cancelSave(form);
  withStorage((storage) => storage.removeItem(storageKey(form)));
}

function fill(form, values) {
  for (const control of form.querySelectorAll(".question :is(input, select, textarea):enabled")) {
    const mine = values.getAll(control.name);
    if (control.type === "radio" || control.type === "checkbox") {
      control.checked = mine.includes(control.value);
    } else if (control.options) {
      control.value = [...control.options].find(({ value }) => value && mine.includes(value))?.value ?? "";
    } else {
      control.value = mine[0] ?? "";
    }
  }
  form.querySelectorAll(".ordering").forEach(showInChosenOrder);
}

export function restoreUnsent(root) {
  for (const form of root.querySelectorAll(".sheet form[data-draft]")) {
    if (restored.has(form)) continue;
    restored.add(form);
    const values = new URLSearchParams(withStorage((storage) => storage.getItem(storageKey(form))) ?? "");
    const { turn, revision } = form.elements;
    if (values.get("turn") === turn.value && Number(values.get("revision")) > Number(revision.dataset.saved)) {
      fill(form, values);
      noteEdit(form);
    } else {
      forgetUnsent(form);
    }
  }
}

function saveWaiting(keepalive) {
  for (const form of [...timers.keys()]) save(form, keepalive);
}

addEventListener("online", () => saveWaiting(false));
document.addEventListener("visibilitychange", () => document.hidden && saveWaiting(true));
