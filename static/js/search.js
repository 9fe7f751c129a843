// The header's search: "/" to reach it, arrow keys through its results, Escape to leave.

const form = document.querySelector(".site-search");
const input = form.elements.q;
const suggestions = document.querySelector("#suggestions");
// A pasted traceback can outgrow a URL.
const LONGEST_IN_URL = 500;

form.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    suggestions.hidden = false;
    const stops = [input, ...suggestions.querySelectorAll("a, button")];
    stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
  } else if (event.key === "Escape" && !suggestions.hidden) {
    event.preventDefault();
    input.focus();
    suggestions.hidden = true;
  }
});

for (const type of ["input", "focus"]) input.addEventListener(type, () => (suggestions.hidden = false));
form.addEventListener("submit", () => (form.method = input.value.length > LONGEST_IN_URL ? "post" : "get"));

for (const type of ["click", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    // Safari moves focus to the page when a link is pressed, which must not hide that link.
    const left = !form.contains(target) && (type === "click" || !target.contains(form));
    if (left || (type === "click" && target.closest("a"))) suggestions.hidden = true;
  });
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input, textarea, select");
  if (event.key !== "/" || typing || event.ctrlKey || event.metaKey || !input.offsetParent) return;
  event.preventDefault();
  input.focus();
});

// Each query is kept in the history entry, so that Back and a reload bring it back.
const boxes = [...document.querySelectorAll("[role=search] [name=q]")];

function remember() {
  const url = new URL(location);
  const { value } = document.querySelector("#query") ?? {};
  if (value !== undefined) url.search = value && value.length <= LONGEST_IN_URL ? new URLSearchParams({ q: value }) : "";
  history.replaceState({ ...history.state, queries: boxes.map((box) => box.value) }, "", url);
}

for (const box of boxes) box.form.addEventListener("htmx:beforeRequest", remember);
addEventListener("pageshow", () => {
  boxes.forEach((box, index) => {
    const query = history.state?.queries?.[index] ?? box.value;
    if (query === box.value) return;
    box.value = query;
    suggestions.hidden = true;
    // Once every box is filled, since a request remembers them all.
    setTimeout(() => htmx.ajax("post", form.action, { source: box.closest("[hx-post]") }));
  });
  // A traceback arrives by POST, which Back would otherwise ask to send again.
  if (boxes[1]?.value.length > LONGEST_IN_URL) remember();
});
