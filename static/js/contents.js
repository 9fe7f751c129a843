// Keeps the table of contents on the section that is being read.

const contents = document.querySelector("#contents");
const links = [...contents.querySelectorAll("a")];
let current;
let waiting = false;

function follow() {
  waiting = false;
  // Headings are looked up each time, because a change of dialect replaces them.
  const top = (link) => document.getElementById(link.hash.slice(1)).getBoundingClientRect().top;
  const reached = links.findLast((link) => top(link) < innerHeight / 4);
  if (reached === current) return;
  current?.removeAttribute("aria-current");
  current = reached;
  if (!current) return;
  current.setAttribute("aria-current", "location");
  contents.scrollTop = current.offsetTop - contents.clientHeight / 2;
}

addEventListener(
  "scroll",
  () => {
    if (!waiting) requestAnimationFrame(follow);
    waiting = true;
  },
  { passive: true },
);

contents.addEventListener("click", ({ target }) => {
  if (target.closest("a") && contents.matches(":popover-open")) contents.hidePopover();
});

follow();
