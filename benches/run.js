// Runs the benchmarks one after another: ./dev bench [SUITE [ARGUMENT...]]. Each prints JSON lines.
import { spawnSync } from "node:child_process";
import { cpus } from "node:os";

const script = (name) => [process.execPath, `benches/${name}.js`];
const cargoBench = (name) => ["cargo", "bench", "--locked", "--quiet", "--bench", name, "--"];
const SUITES = {
  steps: script("steps"),
  library: cargoBench("library"),
  rules: cargoBench("rules"),
  page: script("page"),
  study: script("study"),
  data: script("data"),
  views: script("views"),
  classroom: script("classroom"),
};
const ON_REQUEST = { change: script("change") };
const ALL = { ...SUITES, ...ON_REQUEST };

const [chosen, ...args] = process.argv.slice(2);
if (chosen && !(chosen in ALL)) {
  console.error(`No benchmark is called ${chosen}. Use ${Object.keys(ALL).join(", ")}.`);
  process.exit(2);
}
console.log(`# ${cpus().length} cores of ${cpus()[0].model}`);
for (const name of chosen ? [chosen] : Object.keys(SUITES)) {
  console.log(`# ${name}`);
  const [program, ...leading] = ALL[name];
  if (spawnSync(program, [...leading, ...args], { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
