// Draws each [data-chart] from the Vega-Lite spec inside it, and again when its width or the colour scheme changes.

const dark = matchMedia("(prefers-color-scheme: dark)");
const NARROW_PX = 420;
const tooltip = Object.assign(document.createElement("dl"), { className: "chart-tooltip", hidden: true });
document.body.append(tooltip);

const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

// Vega's own tooltip injects a style element, which the content security policy forbids.
function showTooltip(_handler, event, _item, fields) {
  tooltip.hidden = !fields;
  if (!fields) return;
  tooltip.replaceChildren(...Object.entries(fields).flatMap(([name, text]) => [element("dt", name), element("dd", text)]));
  const left = Math.min(event.clientX + 14, document.documentElement.clientWidth - tooltip.offsetWidth - 8);
  const top = Math.min(event.clientY + 14, innerHeight - tooltip.offsetHeight - 8);
  Object.assign(tooltip.style, { left: `${left}px`, top: `${top}px` });
}

// A spec is the light, laptop-sized chart. Its `usermeta` holds what differs in the dark and on a phone.
function adapted(text, width) {
  const { usermeta } = JSON.parse(text);
  const swap = (key, value) => (dark.matches && key !== "name" && Object.hasOwn(usermeta.dark, value) ? usermeta.dark[value] : value);
  const spec = JSON.parse(text, (key, value) => (typeof value === "string" ? swap(key, value) : value));
  spec.config.font = getComputedStyle(document.body).fontFamily;
  if (width < NARROW_PX) for (const [part, options] of Object.entries(usermeta.narrow)) Object.assign(spec.config[part], options);
  if (usermeta.aspect) spec.height = Math.round(width * usermeta.aspect);
  return { ...spec, width, background: null };
}

function mount(chart) {
  const text = chart.querySelector("script").textContent;
  const canvas = chart.querySelector(".canvas");
  let drawn, drawnAs;
  let queue = Promise.resolve();
  async function draw() {
    const wanted = `${chart.clientWidth} ${dark.matches}`;
    if (wanted === drawnAs || !chart.clientWidth) return;
    drawnAs = wanted;
    drawn?.finalize();
    const options = { ast: true, renderer: "svg", actions: false, defaultStyle: false, tooltip: showTooltip };
    drawn = await vegaEmbed(canvas, adapted(text, chart.clientWidth), options);
    chart.dataset.chart = "drawn";
    chart.dispatchEvent(new CustomEvent("chart-drawn", { bubbles: true, detail: drawn.view }));
  }
  const redraw = () => (queue = queue.then(draw));
  new ResizeObserver(redraw).observe(chart);
  dark.addEventListener("change", redraw);
  chart.dataset.chart = "mounted";
}

const mountAll = () => document.querySelectorAll('[data-chart=""]').forEach(mount);
document.addEventListener("htmx:afterSettle", mountAll);
addEventListener("scroll", () => (tooltip.hidden = true), { passive: true });
mountAll();
