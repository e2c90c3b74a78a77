// Installs the peers and times them.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { onOneCore } from "../timing.js";

const HERE = "benches/peers";
const BUILT = "target/peers";
const run = (program, ...args) =>
  execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

export async function installPeers() {
  if (!existsSync(`${HERE}/node_modules`)) run("npm", "ci", "--prefix", HERE, "--no-audit", "--no-fund");
  if (!existsSync(`${BUILT}/python`)) run("python3", "-m", "venv", `${BUILT}/python`);
  run(
    `${BUILT}/python/bin/pip`,
    "install",
    "--quiet",
    "--disable-pip-version-check",
    "-r",
    `${HERE}/requirements.txt`,
  );
  await build({
    entryPoints: [`${HERE}/in_page.js`],
    bundle: true,
    format: "esm",
    outdir: BUILT,
    logLevel: "error",
  });
  for (const file of ["tfjs-backend-wasm.wasm", "tfjs-backend-wasm-simd.wasm"]) {
    cpSync(`${HERE}/node_modules/@tensorflow/tfjs-backend-wasm/dist/${file}`, `${BUILT}/${file}`);
  }
  writeFileSync(
    `${BUILT}/index.html`,
    '<meta charset="utf-8"><script type="module" src="in_page.js"></script>',
  );
}

/** Microseconds a step. */
export const timeJax = (job) =>
  Number(onOneCore(`${BUILT}/python/bin/python`, `${HERE}/native_jax.py`, JSON.stringify(job)));

/** `{peer: {us, cost}}` for one job, each peer in a new page. `root` is the address of the checkout. */
export async function timeBrowserPeers(browser, root, job) {
  const inNewPage = async (script, ...args) => {
    const page = await browser.newPage();
    await page.goto(`${root}${BUILT}/`);
    return page.evaluate(script, ...args).finally(() => page.close());
  };
  const results = {};
  for (const peer of await inNewPage(() => window.peerNames)) {
    if (peer === "plain-js" && job !== "paper") continue;
    results[peer] = await inNewPage((peer, job) => window.timePeer(peer, job), peer, job);
  }
  return results;
}
