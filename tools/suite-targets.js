// Repeats the procedure that set the suite's targets, and prints each beside the one in src/study/workload.rs.
// After cargo build --release: node tools/suite-targets.js target/release/magrad [WORKLOAD,...]
import { execFileSync } from "node:child_process";

const REFERENCES = ["adamw", "nesterov", "rmsprop", "adagrad"];
/** Far from the seeds that a suite uses by default. */
const SEED = 5001;

const [command, names = ""] = process.argv.slice(2);

/** @param {string} line */
function magrad(line) {
  const output = execFileSync(command, [...line.split(" "), "--json", "--yes"], { maxBuffer: 1 << 28 });
  return JSON.parse(output.toString());
}

/** Upwards, to two digits. @param {number} cost */
function eased(cost) {
  const unit = 10 ** (Math.floor(Math.log10(cost)) - 1);
  return Number((Math.ceil(cost / unit) * unit).toPrecision(2));
}

const { workloads } = magrad(`suite --opt sgd --trials 1 --seeds 2 --workloads ${names}`);
for (const { name, settings, budget, target } of workloads) {
  const link = [settings, `steps=${budget / 2}`, `seed=${SEED}`, ...REFERENCES.map((opt) => `opt=${opt}`)];
  /** @type {{best: {cost: number | null}[]}} */
  const { best } = magrad(`sweep ${link.join("&")} --param all --tuning-seeds 1 --seeds 9 --score test`);
  const costs = best.map(({ cost }) => cost ?? Infinity);
  const secondBest = [...costs].sort((a, b) => a - b)[1];
  console.log(JSON.stringify({ name, costs, found: eased(secondBest), target }));
}
