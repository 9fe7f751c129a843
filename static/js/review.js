// A review does what the reviewer meant: the card shows what Accept will run, and a double click decides once.

function showEdits() {
  for (const editor of document.querySelectorAll(".pg-review [data-original]")) {
    const card = editor.closest(".pg-review");
    const isEdited = editor.value.trim() !== "" && editor.value.trim() !== editor.dataset.original;
    card.querySelector("pre").textContent = isEdited ? editor.value : editor.dataset.original;
    card.querySelector(".pg-accept span").textContent = isEdited ? "Accept my edit" : "Accept";
  }
}

for (const name of ["input", "htmx:afterSwap"]) document.addEventListener(name, showEdits);
showEdits();

// By the second click the page may have changed, and put another button under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("#workbench form button:not(#step)")) event.preventDefault();
});
