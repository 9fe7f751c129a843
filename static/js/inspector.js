// Conveniences for the inspector. The form works without them.

const form = document.querySelector("#paste");
const outcome = document.querySelector("#outcome");
const field = (name) => form.elements[name];
// Room for the form's other fields, and the multipart framing around them.
const OVERHEAD = 2000;
const KEPT = ["text", "dialect", "server"];
let pendingSave;
let restoring = false;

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
  remember();
  if (restoring || outcome.querySelector("#convert [aria-pressed=true]")) {
    restoring = false;
    return;
  }
  outcome.querySelector("#verdict").focus({ preventScroll: true });
  outcome.scrollIntoView();
}

// The paste rides in this entry of the tab's history, so it outlives Back and Reload and no more.
function remember() {
  clearTimeout(pendingSave);
  const values = Object.fromEntries(KEPT.map((name) => [name, field(name).value]));
  if (values.text.length > Number(form.dataset.limit)) values.text = "";
  const inspected = Boolean(outcome.querySelector("#verdict")) && !field("example");
  history.replaceState({ ...history.state, paste: { values, inspected } }, "");
}

function restore() {
  const paste = history.state?.paste;
  if (!paste?.values.text) return;
  for (const name of KEPT) field(name).value = paste.values[name];
  restoring = paste.inspected;
  if (restoring) form.requestSubmit();
}

form.addEventListener("htmx:configRequest", refuseIfTooLarge);
form.addEventListener("input", ({ target }) => {
  clearRefusal();
  clearTimeout(pendingSave);
  pendingSave = setTimeout(remember, 200);
  // Typing means the text again, not a file that was chosen earlier.
  if (target.name === "text") field("file").value = "";
});
form.addEventListener("change", ({ target }) => {
  remember();
  const chosen = target.name === "file" ? target.files.length : target.name !== "text" && field("text").value;
  if (chosen) form.requestSubmit();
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

// A download is the browser's to fetch, so htmx must not hear of it.
document.addEventListener("submit", (event) => event.submitter?.name === "download" && event.stopPropagation(), true);
// A link within the page makes a new entry in the history.
addEventListener("hashchange", remember);
// By now htmx has taken charge of the form. A page from the browser's cache lost nothing.
addEventListener("pageshow", ({ persisted }) => persisted || restore());
