// Runs in the page, ahead of its own scripts.
const FRAME_MS = 1000 / 60;
const STEP_MS = 700;
const MOST_STEPS = 6;
let largestPaint = 0;
let layoutShift = 0;

const observe = (type, note) =>
  new PerformanceObserver((list) => list.getEntries().forEach(note)).observe({ type, buffered: true });
observe("largest-contentful-paint", (entry) => (largestPaint = entry.startTime / 1000));
observe("layout-shift", (entry) => (layoutShift += entry.value));

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

window.loadFigures = () => {
  const files = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
  const bytes = files.reduce((sum, file) => sum + file.transferSize, 0);
  return [bytes / 1000, largestPaint, layoutShift];
};

window.stepThrough = async (diagram) => {
  diagram.scrollIntoView({ behavior: "instant" });
  await pause(1000);
  const times = [];
  let request = requestAnimationFrame(function note(time) {
    times.push(time);
    request = requestAnimationFrame(note);
  });
  const steps = Math.min(MOST_STEPS, diagram.querySelector(".seq-steps").children.length - 1);
  for (let step = 0; step < steps; step++) {
    await pause(100);
    diagram.querySelector("[data-seq=next]").click();
    await pause(STEP_MS - 100);
  }
  cancelAnimationFrame(request);
  const due = Math.round((times.at(-1) - times[0]) / FRAME_MS) + 1;
  return [due, due - times.length];
};
