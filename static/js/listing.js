// Payload and code listings.

/** Scroll each listing below `root` to its first highlighted line. */
export function revealChange(root) {
  const moves = [];
  for (const code of root.querySelectorAll(".code")) {
    // Measuring a hidden step of a diagram would lay it out.
    if (code.closest(".seq-steps > :not([aria-current])")) continue;
    const line = code.querySelector(".marked") ?? code.querySelector(".new, .focus");
    if (line && line.offsetTop > code.clientHeight / 2) {
      moves.push([code, line.offsetTop - code.clientHeight / 4]);
    }
  }
  for (const [code, top] of moves) code.scrollTop = top;
}

export function textOf(code) {
  const lines = [...code.querySelectorAll(".l")];
  return lines.length ? lines.map((line) => line.textContent).join("\n") : code.textContent;
}

async function copy(button) {
  const { copy: selector } = button.dataset;
  const source = selector
    ? document.querySelector(selector)
    : button.closest(".listing").querySelector(".code");
  button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(source.value ?? textOf(source));
    button.textContent = "Copied";
  } catch {
    // The clipboard needs HTTPS or localhost; a selection works anywhere.
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (button) copy(button);
});
