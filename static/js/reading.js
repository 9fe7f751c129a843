// Tells the server where in a lesson the reader has paused, and when they reach its end.

const PAUSE_MS = 1500;
const form = document.querySelector("form.reading-end");
const sections = form.dataset.sections.split(" ");
let timer;
let reported = "";

async function report() {
  clearTimeout(timer);
  // Looked up each time, because a change of dialect replaces them.
  const headings = [...document.querySelectorAll("main :is(h2, h3)[id]")];
  const above = (element, share) => element.getBoundingClientRect().top < innerHeight * share;
  const place = headings.findLast((each) => sections.includes(each.id) && above(each, 0.5));
  if (!place) return;
  const body = new URLSearchParams(new FormData(form));
  if (!above(form, 1)) {
    body.set("place", place.id);
    body.delete("finished");
  }
  if (body.toString() === reported) return;
  const response = await fetch(form.action, { method: "POST", body, keepalive: true }).catch(() => null);
  // A failure needs no notice: the next pause tries again.
  if (response?.ok) reported = body.toString();
}

addEventListener(
  "scroll",
  () => {
    clearTimeout(timer);
    timer = setTimeout(report, PAUSE_MS);
  },
  { passive: true },
);
document.addEventListener("visibilitychange", () => document.hidden && timer && report());
