// Conveniences for the inspector. The form works without them.
import { textOf } from "./listing.js";

const form = document.querySelector("#paste");
const outcome = document.querySelector("#outcome");
const field = (name) => form.elements[name];
// Room for the form's other fields, and the multipart framing around them.
const OVERHEAD = 2000;

// The server would refuse it too, but only after the whole upload.
function refuseIfTooLarge(event) {
  const file = field("file").files[0];
  const text = field("text").value;
  const size = file ? file.size : new Blob([text.replaceAll("\n", "\r\n")]).size;
  if (size + OVERHEAD <= Number(form.dataset.limit)) {
    // A file takes the place of the text, which need not travel with it.
    if (file) event.detail.formData.delete("text");
    return;
  }
  event.preventDefault();
  const control = field(file ? "file" : "text");
  control.setCustomValidity(form.dataset.tooLarge);
  control.reportValidity();
}

function clearRefusal() {
  for (const name of ["file", "text"]) field(name).setCustomValidity("");
}

function inspectDroppedFile(event) {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  clearRefusal();
  field("file").files = event.dataTransfer.files;
  form.requestSubmit();
}

function showOutcome() {
  if (outcome.querySelector("#convert [aria-pressed=true]")) return;
  outcome.querySelector("#verdict").focus({ preventScroll: true });
  outcome.scrollIntoView();
}

function download(button) {
  const code = button.closest(".output").querySelector(".code");
  const json = new Blob([textOf(code)], { type: "application/json" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(json);
  link.download = button.dataset.download;
  link.click();
  URL.revokeObjectURL(link.href);
}

form.addEventListener("htmx:configRequest", refuseIfTooLarge);
form.addEventListener("input", ({ target }) => {
  clearRefusal();
  // Typing means the text again, not a file that was chosen earlier.
  if (target.name === "text") field("file").value = "";
});
form.addEventListener("change", ({ target }) => {
  if (target.name === "file" && target.files.length) form.requestSubmit();
});
form.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
});
form.addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});
form.addEventListener("drop", inspectDroppedFile);

outcome.addEventListener("htmx:afterSettle", showOutcome);
outcome.addEventListener("change", () => {
  outcome.querySelector("#convert [aria-pressed=true]")?.click();
});
outcome.addEventListener("click", ({ target }) => {
  if (target.dataset.download) download(target);
});
