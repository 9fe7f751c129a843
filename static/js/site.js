// What every page does: copy buttons, call chips, the theme switch and the failure notice.
import "./handover.js";
import "./failure.js";
import { revealChange } from "./listing.js";
import "./search.js";
import "./terms.js";

function toggleTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  // Choosing the system's own theme goes back to following it.
  root.dataset.theme = next === system ? "" : next;
  document.cookie = `theme=${root.dataset.theme}; path=/; max-age=34560000; samesite=lax`;
}

let litId;
function lightChips({ target }) {
  const id = target.closest?.("[data-call]")?.dataset.call;
  if (id === litId) return;
  litId = id;
  for (const chip of document.querySelectorAll(".chip")) {
    chip.classList.toggle("lit", id !== undefined && chip.dataset.call === id);
  }
}

/** Signing in replaces the CSRF token, and the forms of a tab opened earlier hold the old one. */
function renewToken(fields) {
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  if (token && fields.has("csrfmiddlewaretoken")) fields.set("csrfmiddlewaretoken", token);
}

try {
  // On any page, since signing out would erase it.
  const oldKeys = Object.keys(localStorage).filter((key) => key.startsWith("code:"));
  if (oldKeys.length) import("./runner/code-drafts.js").then(({ adoptOldCode }) => adoptOldCode(oldKeys));
} catch {
  // Storage is blocked, so it holds nothing.
}

document.addEventListener("formdata", ({ formData }) => renewToken(formData));
document.addEventListener("htmx:configRequest", ({ detail }) => renewToken(detail.formData));
document.querySelector("[data-toggle-theme]").addEventListener("click", toggleTheme);
document.addEventListener("pointerover", lightChips);
document.addEventListener("htmx:load", ({ target }) => revealChange(target));
