// What has been typed in the playground and not yet sent. It outlasts a change of tab or dialect, and a reload.
import { readDraft, writeDraft } from "./draft-store.js";

const FIELDS = "[data-unsent], :is(.pg-settings, .pg-tools) [id]:is(input, select, textarea)";
// A run has one owner, and only the form that starts one needs to name them.
const ownerOf = (run) => (run === "new" ? document.querySelector("[data-run] [name=owner]").value : "");

const keyOf = (field) => field.dataset.unsent ?? field.id;
const runOnView = () => document.querySelector("[data-run]").dataset.run;

const read = (run) => JSON.parse(readDraft(ownerOf(run), run)) ?? {};
const write = (run, drafts) => writeDraft(ownerOf(run), run, Object.keys(drafts).length ? JSON.stringify(drafts) : null);

function without(form) {
  const drafts = { ...read(runOnView()) };
  for (const field of form.querySelectorAll(FIELDS)) delete drafts[keyOf(field)];
  return drafts;
}

function restore() {
  const drafts = read(runOnView());
  for (const field of document.querySelectorAll(FIELDS)) {
    const { value, checked } = drafts[keyOf(field)] ?? field;
    if (value === field.value && checked === field.checked) continue;
    if (field.options && ![...field.options].some((option) => option.value === value)) continue;
    Object.assign(field, { value, checked });
    for (let box = field.closest("details"); box; box = box.parentElement.closest("details")) box.open = true;
  }
}

document.addEventListener("input", ({ target }) => {
  if (!target.matches(FIELDS)) return;
  const { value, checked } = target;
  const lasts = "lasts" in target.dataset;
  write(runOnView(), { ...read(runOnView()), [keyOf(target)]: { value, checked, lasts } });
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-discard]")) write(runOnView(), without(target.closest("form")));
});

// A move uses up its own form, and outdates the drafts that began as a copy of the run.
document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
  const headers = ["HX-Replace-Url", "HX-Push-Url", "HX-Redirect"];
  const destination = headers.map((name) => xhr.getResponseHeader(name)).find(Boolean);
  if (!destination || !(elt instanceof HTMLFormElement)) return;
  const left = Object.fromEntries(Object.entries(without(elt)).filter(([, draft]) => draft.lasts));
  for (const run of [runOnView(), destination.split("#")[0]]) write(run, left);
});

document.addEventListener("htmx:afterSwap", restore);
restore();
