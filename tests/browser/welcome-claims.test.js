// Each sentence of the gallery and of the findings, held to what the command computes from its link.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { magradJson, ROOT } from "./harness.js";

const entries = ["gallery", "findings"].flatMap((name) =>
  JSON.parse(readFileSync(resolve(ROOT, `www/welcome/${name}.json`), "utf8")),
);

const runs = async (link, ...flags) => (await magradJson("run", link, ...flags)).runs;
const percent = (share) => `${Math.round(100 * share)}%`;
const lowest = (all) => all.reduce((best, run) => (run.score < best.score ? run : best)).label;

/** Each gives whether its sentence is true, and the figures that the sentence must quote. */
const CLAIMS = {
  async spike(link) {
    const all = await runs(link);
    const [{ peak_cost, peak_step, mean_r, first_cost, cost_last100 }] = all;
    // The introduction also says of this race that the mean r is above 1 while the network improves.
    const holds = all.length === 4 && lowest(all) === "MAGrad" && mean_r > 1 && cost_last100 < first_cost;
    return [holds, `${Math.round(peak_cost)} at step ${peak_step},`];
  },
  async matrices(link) {
    const [muon, soap] = await runs(link);
    return [muon.label === "Muon", `${soap.label} gets ${percent(soap.test_accuracy)}`];
  },
  async rosenbrock(link) {
    const [[lbfgs], [, , sgd]] = [await runs(link, "--steps", "50"), await runs(link)];
    return [
      lbfgs.test_cost < 1e-6 && sgd.test_cost > 0.01,
      "within 50 steps",
      `after ${sgd.steps.toLocaleString("en")}`,
    ];
  },
  async stability(link) {
    const [{ measures, edits }] = await runs(link, "--measure", "sharpness");
    const isNear = (level, from, to) =>
      measures.sharpness.every(
        ([step, value]) => step < from || step > to || Math.abs(value / level - 1) < 0.15,
      );
    return [
      edits[0].value === 0.2 && isNear(2 / 0.1, 500, 1500) && isNear(2 / 0.2, 2000, 3000),
      "20 to about 10",
    ];
  },
  async grokking(link) {
    const [[early], [late]] = [await runs(link, "--steps", "100"), await runs(link)];
    return [early.last_cost < 0.1 && early.test_accuracy < 0.05 && late.test_accuracy > 0.95, "by step 100"];
  },
  async "double-descent"(link) {
    const costs = (await magradJson("sweep", link)).curves[0].trials.map(({ score }) => score.median);
    const moves = costs.slice(1).map((cost, place) => (cost < costs[place] ? "↓" : "↑"));
    return [/^↓+↑+↓+$/.test(moves.join(""))];
  },
  async trainability(link) {
    const { runs } = await magradJson("sweep", link);
    const hasBorder = runs.some((run) => run.score < 0.1) && runs.some((run) => run.outcome !== "ok");
    return [hasBorder, runs.length.toLocaleString("en")];
  },
  async digits(link) {
    const [{ label, test_accuracy }] = await runs(link);
    const width = new URLSearchParams(link).get("hidden");
    return [true, `${width} hidden units`, `${label} reads ${percent(test_accuracy)}`];
  },
  async weights(link) {
    const all = await runs(link, "--weights");
    return [all.length === 2, `${all[0].weights.length} weights`, `${all[0].label} and ${all[1].label}`];
  },
  async overfitting(link) {
    const [adam, adamw] = await runs(link);
    return [adam.cost_last100 < adamw.cost_last100 && adam.test_cost > adamw.test_cost];
  },
  async vanishing(link) {
    const [early, late] = [await runs(link, "--weights", "--steps", "1"), await runs(link, "--weights")];
    // SGD moves a weight by its gradient, and the first layer has 16 × 3 weights.
    const [sigmoid, tanh] = late.map(({ weights }, racer) =>
      Math.hypot(...weights.slice(0, 48).map((weight, place) => weight - early[racer].weights[place])),
    );
    return [sigmoid < tanh / 100 && late[0].test_accuracy < 0.55 && late[1].test_accuracy > 0.9];
  },
  async saddle(link) {
    const [adam, sgd] = (await runs(link, "--weights", "--steps", "20")).map((run) => run.weights);
    return [adam[1] > 0.5 && Math.hypot(...sgd) < 0.25];
  },
  async reproduces(link) {
    const { racers, verdict } = await magradJson("compare", link);
    return [verdict.winner === 0, `${racers[0].name} ends below ${racers[1].name} and ${racers[2].name}`];
  },
  async adagrad(link) {
    const { racers, verdict, seeds } = await magradJson("compare", link);
    const holds = verdict.winner === null && racers.every(({ opt }) => opt.endsWith(":lr=1"));
    return [holds, racers[1].name, `${seeds.length} seeds`];
  },
  async tuned(link) {
    const { tuned, best } = await magradJson("sweep", link);
    return [best[0].name === "MAGrad" && tuned.verdict.winner !== 0, `over ${best[1].name}`];
  },
};

for (const { id, text, link } of entries) {
  test(`it is true: ${text}`, async () => {
    const [holds, ...figures] = await CLAIMS[id](link);
    assert.ok(holds);
    for (const figure of figures) assert.ok(text.includes(figure), `it should say "${figure}"`);
  });
}
