// Keys for a drill: J and K move through the request, a number names the fault, Enter checks.

const form = document.querySelector("form[data-keys]");
const radios = (name) => [...form.querySelectorAll(`input[name="${name}"]`)];

function choose(radio) {
  if (!radio) return;
  radio.checked = true;
  radio.focus({ preventScroll: true });
  radio.closest("label").scrollIntoView({ block: "nearest" });
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { j: 1, k: -1 }[event.key.toLowerCase()];
  if (step) {
    const places = radios("place");
    const at = places.findIndex((each) => each.checked);
    // The first K starts from the end.
    choose(at < 0 && step < 0 ? places.at(-1) : places[at + step]);
  } else if (/^[1-9]$/.test(event.key)) {
    choose(radios("named")[event.key - 1]);
  }
}

if (form) {
  // Only while the focus is in the form, so that the keys never fight a field or a screen reader.
  form.addEventListener("keydown", onKey);
  form.tabIndex = -1;
  if (!form.contains(document.activeElement)) form.focus({ preventScroll: true });
}
