// Brings the page's questions up to date, after a change of dialect or an answer in another tab.
// It is fetched when first needed, which on most visits is never.
import { conflictNotice } from "./autosave.js";
import { answers, restoreUnsent, savedAt } from "./drafts.js";

let latest;

const stateOf = (question) => `${question.dataset.state} ${question.querySelector("[name$='-seen']")?.value}`;

/** Take what differs from the sheets in `source`, which the server was asked for at `askedAt`. */
export function adopt(source, askedAt) {
  let overtaken = false;
  for (const fresh of source.querySelectorAll(".sheet")) {
    const sheet = document.getElementById(fresh.id);
    if (!sheet || sheet.querySelector(".htmx-request")) continue;
    if (savedAt.get(sheet.id) > askedAt) overtaken = true;
    else if (sheet.dataset.state === fresh.dataset.state) adoptQuestions(fresh);
    else replaceSheet(sheet, fresh);
  }
  if (overtaken) refresh();
}

function adoptQuestions(freshSheet) {
  for (const fresh of freshSheet.querySelectorAll(".question")) {
    const question = document.getElementById(fresh.id);
    if (!question) continue;
    delete question.dataset.behind;
    if (stateOf(question) === stateOf(fresh)) continue;
    if (answers.unsent.has(question.id)) {
      question.dataset.behind = true;
    } else {
      const hadFocus = question.contains(document.activeElement);
      question.replaceWith(fresh);
      if (hadFocus) fresh.querySelector("textarea, select, input:not([type=hidden])").focus({ preventScroll: true });
    }
  }
}

function replaceSheet(sheet, fresh) {
  // An exam that has been handed in has its mark at the top of the page.
  if (fresh.dataset.closed) return location.reload();
  sheet.replaceWith(fresh);
  htmx.process(fresh);
  restoreUnsent(fresh);
  htmx.trigger(fresh, "answered");
}

export async function refresh() {
  const askedAt = (latest = performance.now());
  const reader = document.querySelector(".dialect-switch [aria-current]")?.dataset.dialect ?? "";
  const reply = await fetch(`${location.pathname}?reader=${reader}`).catch(() => null);
  if (!reply?.ok) return;
  const html = await reply.text();
  if (askedAt === latest) adopt(new DOMParser().parseFromString(html, "text/html"), askedAt);
}

/** Ask which of two answers to keep: this page's, or one that was saved elsewhere first. */
export function offerChoice(question) {
  if (question.querySelector(".conflict")) return;
  const keep = () => {
    question.querySelector("textarea, select, input:not([type=hidden])").focus({ preventScroll: true });
    answers.save(question.id, { overwrite: true });
  };
  const discard = () => {
    answers.forget(question.id);
    question.dataset.state = "";
    question.closest("form").querySelector(".sheet-status").textContent = "";
    refresh();
  };
  const message = "You have saved a different answer to this question in another tab or browser.";
  question.querySelector("fieldset").after(conflictNotice(message, keep, discard));
}
