// Put in order: buttons and dragging move the rows, and each row's hidden select follows.

const position = (row) => row.querySelector("select").selectedIndex;

export function showInChosenOrder(list) {
  list.append(...[...list.children].sort((a, b) => position(a) - position(b)));
}

// The neighbour moves and the row stays put, so that it keeps the focus or the pointer.
function step(row, direction) {
  const neighbour = direction < 0 ? row.previousElementSibling : row.nextElementSibling;
  if (!neighbour) return;
  const tops = [row, neighbour].map((each) => [each, each.offsetTop]);
  direction < 0 ? row.after(neighbour) : row.before(neighbour);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const [each, top] of tops) {
    each.animate({ translate: [`0 ${top - each.offsetTop}px`, "0 0"] }, { duration: 140, easing: "ease-out" });
  }
}

function record(row) {
  const list = row.parentElement;
  const rows = [...list.children];
  rows.forEach((each, index) => (each.querySelector("select").selectedIndex = index + 1));
  const text = row.querySelector(".ordering-text").textContent;
  list.nextElementSibling.textContent = `${text}: position ${position(row)} of ${rows.length}`;
  list.dispatchEvent(new Event("input", { bubbles: true }));
}

function drag(row, pointerId) {
  const list = row.parentElement;
  const held = new AbortController();
  const { signal } = held;
  const middle = (each) => each.offsetTop + each.offsetHeight / 2;

  function follow({ clientY }) {
    const y = clientY - list.getBoundingClientRect().top + list.offsetTop;
    for (;;) {
      const { previousElementSibling: above, nextElementSibling: below } = row;
      const direction = above && y < middle(above) ? -1 : below && y > middle(below) ? 1 : 0;
      if (!direction) return;
      step(row, direction);
      record(row);
    }
  }

  function release() {
    row.classList.remove("held");
    held.abort();
  }

  row.classList.add("held");
  row.setPointerCapture(pointerId);
  row.addEventListener("pointermove", follow, { signal });
  row.addEventListener("pointerup", release, { signal });
  row.addEventListener("pointercancel", release, { signal });
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest(".ordering [data-move]");
  if (!button) return;
  const row = button.closest("li");
  step(row, Number(button.dataset.move));
  record(row);
});

document.addEventListener("pointerdown", ({ target, pointerId, pointerType, button }) => {
  const row = target.closest("fieldset:enabled .ordering > li");
  // A finger on the text is scrolling the page.
  const grips = pointerType === "mouse" || target.matches(".ordering-grip");
  if (row && grips && button === 0 && !target.closest("button, a")) drag(row, pointerId);
});
