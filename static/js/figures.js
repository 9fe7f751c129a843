// The lessons' figures: the shared player, the morphing declaration and the cost sliders.
import "./diagram.js";

const still = matchMedia("(prefers-reduced-motion: reduce)");

/** Slide each line from where the last dialect had it, and fade in the lines that are new. */
function morph(figure) {
  const radios = [...figure.querySelectorAll(".tabs-bar input")];
  const panels = figure.querySelectorAll(".tabs-panel");
  const was = figure.dataset.shown ?? radios.findIndex((radio) => radio.defaultChecked);
  figure.dataset.shown = radios.findIndex((radio) => radio.checked);
  if (still.matches) return;
  const name = (line) => line.textContent.trim().replace(/,$/, "");
  const indent = (line) => line.textContent.search(/\S/);
  const before = [...panels[was].querySelectorAll(".l")];
  for (const line of panels[figure.dataset.shown].querySelectorAll(".l")) {
    const at = before.findIndex((old) => name(old) === name(line));
    const [old] = at < 0 ? [] : before.splice(at, 1);
    const from = old && `${indent(old) - indent(line)}ch ${old.offsetTop - line.offsetTop}px`;
    const frames = old ? { translate: [from, "0 0"] } : { opacity: [0, 0, 1] };
    line.animate(frames, { duration: 550, easing: "ease-in-out" });
  }
}

/** The same sum as `bill` in figures/billing.py, which draws the first frame. */
function bill(prefix, growth, steps, { write, read }) {
  const plain = steps * prefix + (growth * steps * (steps - 1)) / 2;
  const last = prefix + growth * (steps - 1);
  return { plain, last, cached: last * write + (plain - last) * read };
}

function redrawCost(figure) {
  const [prefix, growth, steps] = [...figure.querySelectorAll("input")].map((each) => +each.value);
  const total = bill(prefix, growth, steps, figure.dataset);
  const values = { prefix, growth, steps, ...total };
  for (const readout of figure.querySelectorAll("[data-shows]")) {
    readout.textContent = Math.round(values[readout.dataset.shows]).toLocaleString("en-GB");
  }
  const chart = figure.querySelector("svg");
  const [plainBar, cachedBar] = chart.children;
  const bars = [];
  for (let step = 1; step <= steps; step++) {
    const { plain, cached } = bill(prefix, growth, step, figure.dataset);
    for (const [model, tokens] of [[plainBar, plain], [cachedBar, cached]]) {
      const bar = model.cloneNode();
      bar.setAttribute("x", `${(100 * (step - 1)) / steps}%`);
      bar.setAttribute("width", `${80 / steps}%`);
      bar.setAttribute("height", `${(100 * tokens) / total.plain}%`);
      bars.push(bar);
    }
  }
  chart.replaceChildren(...bars);
}

document.addEventListener("input", ({ target }) => {
  if (target.closest(".morph")) morph(target.closest(".morph"));
  if (target.closest(".cost")) redrawCost(target.closest(".cost"));
});
