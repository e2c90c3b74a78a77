// What the benchmarks share: the command, a fresh page, and a line of results.
import { execFileSync } from "node:child_process";
import { serve } from "../tools/site/serve.js";
import { launch } from "../tests/browser/browsers.js";
import { instrument } from "../tests/browser/instrument.js";

export const COMMAND = process.env.MAGRAD_COMMAND ?? "target/release/magrad";
/** How many workers a page starts, whatever the machine. */
export const WORKERS = 2;

const rounded = (_, value) => (Number.isFinite(value) && value % 1 ? Number(value.toPrecision(3)) : value);
export const print = (line) => console.log(JSON.stringify(line, rounded));

export const output = (program, ...args) =>
  execFileSync(program, args, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
export const magrad = (...args) => output(COMMAND, ...args);

/** The milliseconds that `work` takes. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const atRest = (page) =>
  page.waitForFunction(() => window.magrad && !("working" in document.body.dataset), { polling: 50 });

/** In the page. `longestTask()` gives the longest task over 50 ms since it was last called. */
function watchTasks() {
  const lengths = [];
  const observer = new PerformanceObserver((list) =>
    lengths.push(...list.getEntries().map((it) => it.duration)),
  );
  observer.observe({ type: "longtask" });
  window.longestTask = () => Math.max(0, ...lengths.splice(0));
}

/** Serves `dist/` while `run` runs. Its argument, `onPage(link, use)`, lends a drawn page that has nothing cached. */
export async function inChromium(run) {
  const [server, browser] = await Promise.all([serve("dist", 0), launch("chromium")]);
  const onPage = async (link, use) => {
    const context = await browser.createBrowserContext();
    const page = await context.newPage();
    page.setDefaultTimeout(120_000);
    await page.setViewport({ width: 1366, height: 768 });
    await Promise.all([instrument(page), page.evaluateOnNewDocument(watchTasks)]);
    const setCores = (value) => Object.defineProperty(navigator, "hardwareConcurrency", { value });
    await page.evaluateOnNewDocument(setCores, WORKERS);
    await page.goto(`${server.url}#${link}`);
    await atRest(page);
    return use(page).finally(() => context.close());
  };
  await run(onPage).finally(() => Promise.all([browser.close(), server.close()]));
}
