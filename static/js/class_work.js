// Conveniences for choosing what counts in a class. The form works without them.
const form = document.querySelector("#work");

function showPoints() {
  const ticked = [...form.querySelectorAll("[data-points]:checked")];
  const points = ticked.reduce((sum, box) => sum + Number(box.dataset.points), 0);
  document.querySelector("#points").value = `${points} points in all`;
}

// Until the form has been saved once, offer the instructor's own time zone.
const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const zones = form.elements.time_zone;
if ("unsaved" in form.dataset && [...zones.options].some(({ value }) => value === ownZone)) {
  zones.value = ownZone;
}

form.addEventListener("change", showPoints);
showPoints();
