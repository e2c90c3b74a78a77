// Times maps, hidden units and exports in Chromium, at the usual size and at ten times it.
// Prints one JSON line a measurement. After ./dev build: node benches/views.js [NAME...]
import { inChromium, print } from "./harness.js";

const menu = (owner, label) => [`${owner} [aria-haspopup]`, label];
const finished = (link, steps) => `${link}&steps=${steps}&at=${steps}`;
const NETWORKS = [finished("hidden=100", 100), finished("hidden=1000", 100)];
const TRAILS = [500, 5000].map((steps) =>
  finished("problem=ravine&gradient-noise=2&opt=magrad&opt=adam&opt=rmsprop&opt=sgd", steps),
);
const PROOF = '.proof[aria-busy="false"] img';

/** Each has its links, what is pressed beforehand, what is pressed on the clock, and what ends the wait. */
const MEASUREMENTS = {
  setup: { links: [""], press: ["#setup"], until: ".picker [value=rastrigin] canvas[width]" },
  pick_landscape: {
    links: [""],
    before: ["#setup"],
    press: [".picker [value=rosenbrock]"],
    until: '#landscape-map[aria-label*="step"]',
  },
  move_start: { links: TRAILS, press: [["#landscape-map", { key: "ArrowRight" }]] },
  zoom: { links: TRAILS, press: ["#landscape [name=out]"] },
  maps: { links: NETWORKS, press: ["#restart"] },
  hidden_units: { links: NETWORKS, press: menu(".racer", "Hidden units"), until: ".units img" },
  // The default race's should be drawn within 1 s.
  network_landscape: {
    links: [finished("seed=1", 10_000), NETWORKS[1]],
    press: menu("#cost", "The network’s landscape"),
    until: "#weights .finding:not(:empty)",
  },
  path_landscape: {
    links: [finished("seed=1", 10_000), NETWORKS[1]],
    press: menu(".racer", "The landscape along its path"),
    until: "#weights .finding:not(:empty)",
  },
  enlarged_map: { links: NETWORKS, press: menu(".racer", "Enlarge the map"), until: "#enlarged" },
  confusion: {
    links: [NETWORKS[0], finished("hidden=1000,1000&opt=sgd", 1)],
    press: menu(".racer", "Confusion matrix"),
    until: ".confusion td",
  },
  chart_figure: {
    links: [10_000, 100_000].map((steps) => finished("hidden=2", steps)),
    press: menu("#cost", "Save as a figure"),
    until: PROOF,
  },
  maps_figure: { links: NETWORKS, press: menu("#target", "Save all maps"), until: PROOF },
  landscape_figure: { links: TRAILS, press: menu("#landscape", "Save as a figure"), until: PROOF },
  png: {
    links: [NETWORKS[0]],
    before: menu("#target", "Save all maps"),
    press: [".figure [value=png]"],
    until: "[data-saved]",
  },
  csv: {
    links: ["steps=10000", "steps=100000"],
    press: menu("#cost", "Save every step"),
    until: "[data-saved]",
  },
};

/** In the page. A press is a selector, a menu item's first words, or a selector with a key. */
async function time({ before = [], press, until = "body" }) {
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const find = (what) =>
    [...document.querySelectorAll("[role=menuitem]")].find((item) => item.textContent.startsWith(what)) ??
    document.querySelector(what);
  const seen = async (what) => {
    while (!find(what)) await frame();
    return find(what);
  };
  const act = async ([what, key]) =>
    key ? (await seen(what)).dispatchEvent(new KeyboardEvent("keydown", key)) : (await seen(what)).click();
  const rest = async () => (await frame(), seen("body:not([data-working])"));
  HTMLAnchorElement.prototype.click = () => (document.body.dataset.saved = "");

  await rest();
  for (const each of before) await act([each]);
  await new Promise((resolve) => setTimeout(resolve, 700));
  window.longestTask();
  const start = performance.now();
  for (const each of press) await act([each].flat());
  await seen(until);
  await rest();
  return { ms: Math.round(performance.now() - start), longest_task_over_50_ms: window.longestTask() };
}

const named = process.argv.slice(2);
await inChromium(async (onPage) => {
  for (const [name, { links, ...steps }] of Object.entries(MEASUREMENTS)) {
    for (const link of named.length && !named.includes(name) ? [] : links) {
      print({ bench: "views", name, link, ...(await onPage(link, (page) => page.evaluate(time, steps))) });
    }
  }
});
