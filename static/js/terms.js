// Defines a glossary term in place, on hover, focus or tap. Without this, a term is a link.

const MARGIN = 8;
// Long enough to move the pointer from the term to its definition.
const LINGER_MS = 250;
const card = Object.assign(document.createElement("div"), { className: "definition", id: "definition" });
card.setAttribute("role", "tooltip");
let current;
let timer;
let tapOpens = false;

const termAt = (target) => target.closest?.("a.term");
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function show(term) {
  clearTimeout(timer);
  if (term === current) return;
  hide();
  current = term;
  const pieces = term.dataset.definition.split("`");
  card.replaceChildren(
    // The keyboard follows the term itself to the glossary.
    element("a", { href: term.href, textContent: term.dataset.term, tabIndex: -1 }),
    ...pieces.map((text, index) => (index % 2 ? element("code", { textContent: text }) : text)),
  );
  document.querySelector("main").append(card);
  term.setAttribute("aria-describedby", card.id);
  place(term.getBoundingClientRect());
}

function place({ left, top, bottom }) {
  const furthest = document.documentElement.clientWidth - card.offsetWidth - MARGIN;
  const fitsBelow = bottom + card.offsetHeight + 2 * MARGIN < innerHeight;
  card.style.left = `${scrollX + Math.max(MARGIN, Math.min(left - 2 * MARGIN, furthest))}px`;
  card.style.top = `${scrollY + (fitsBelow ? bottom + MARGIN : top - card.offsetHeight - MARGIN)}px`;
}

function hide() {
  current?.removeAttribute("aria-describedby");
  current = undefined;
  card.remove();
}

document.addEventListener("pointerover", ({ target, pointerType }) => {
  if (pointerType === "touch") return;
  clearTimeout(timer);
  if (termAt(target)) show(termAt(target));
  else if (!card.contains(target) && current !== document.activeElement) timer = setTimeout(hide, LINGER_MS);
});

document.addEventListener("pointerdown", ({ target, pointerType }) => {
  const term = termAt(target);
  tapOpens = pointerType === "touch" && Boolean(term) && term !== current;
  if (!term && !card.contains(target)) hide();
});

// A first tap defines the term, and a second follows its link.
document.addEventListener("click", (event) => {
  if (!tapOpens || !termAt(event.target)) return;
  tapOpens = false;
  event.preventDefault();
  show(termAt(event.target));
});

document.addEventListener("focusin", ({ target }) => {
  if (termAt(target)) show(target);
  else if (!card.contains(target)) hide();
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && hide());
