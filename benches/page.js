// Times the first screen in Chromium, and prints one JSON line for each measurement.
// Build first (`./dev build --site`), then: node benches/page.js [ready|play|sharpness|soap|throttled|full|crowd|wide|edit|memory]...
import { inChromium, print } from "./harness.js";
import { tabMegabytes } from "./memory.js";

const TWELVE = "magrad adam rmsprop sgd adagrad nesterov momentum lion adamw nadam amsgrad adadelta";
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const say = (name, value, unit) => print({ bench: "page", name, value, unit });
/** See `inChromium`. */
let onPage;

/** Presses a control, and watches the frames until the page is at rest or `limit` milliseconds have passed. */
function watch(page, selector, limit = 60_000) {
  const pressAndWatch = async (control, patience) => {
    window.callbacks.length = 0;
    const start = performance.now();
    control.click();
    await new Promise((done) => {
      new MutationObserver(() => document.body.hasAttribute("data-working") || done()).observe(
        document.body,
        {
          attributes: true,
        },
      );
      setTimeout(done, patience);
    });
    const [ms, frames] = [performance.now() - start, window.callbacks];
    const gaps = frames.slice(1).map((frame, index) => frame.start - frames[index].start);
    const longest = Math.max(...frames.map((frame) => frame.length));
    return { ms, perSecond: (1000 * frames.length) / ms, longest, longestGap: Math.max(...gaps) };
  };
  return page.$eval(selector, pressAndWatch, limit);
}

function sayFrames(name, { perSecond, longest, longestGap }) {
  say(`${name}: frame rate`, perSecond, "frames/s");
  say(`${name}: longest frame's work`, longest, "ms");
  say(`${name}: longest time between frames`, longestGap, "ms");
}

function play(link, speed, { limit, slowdown } = {}) {
  return onPage(link, async (page) => {
    await page.emulateCPUThrottling(slowdown ?? null);
    await page.select("#speed", speed);
    return watch(page, "#play", limit);
  });
}

async function medianOf(times, measure) {
  const values = [];
  while (values.length < times) values.push(await measure());
  return median(values);
}

async function sayMemory(name, page) {
  await (await page.createCDPSession()).send("HeapProfiler.collectGarbage");
  const { JSHeapUsedSize } = await page.metrics();
  const own = (await page.evaluate(() => window.memories[0].buffer.byteLength)) + JSHeapUsedSize;
  say(`${name}: WebAssembly and JavaScript`, own / 1e6, "MB");
  say(`${name}: the tab's process, with the browser's own code`, await tabMegabytes(page), "MB");
}

const MEASUREMENTS = {
  async ready() {
    const drawn = (page) => page.evaluate(() => window.callbacks[0].start + window.callbacks[0].length);
    say("load: ready and drawn", await medianOf(5, () => onPage("", drawn)), "ms");
  },
  async play() {
    sayFrames("default race", await play("", "1"));
  },
  async sharpness() {
    sayFrames("default race with sharpness", await play("view.measure=sharpness", "1"));
    const choose = async (page) => {
      await page.select("#measure", "sharpness");
      return watch(page, "#play", 2500);
    };
    sayFrames("sharpness, two layers of 1,024", await onPage("hidden=1024,1024", choose));
  },
  async soap() {
    sayFrames(
      "default race with SOAP added",
      await play("opt=magrad&opt=adam&opt=rmsprop&opt=sgd&opt=soap", "1"),
    );
  },
  async throttled() {
    const frames = await play("", "1", { slowdown: 4 });
    sayFrames("default race, CPU 4x slower", frames);
    say("default race, CPU 4x slower: length", frames.ms / 1000, "s");
  },
  async full() {
    say(
      "default race at full speed, drawn",
      await medianOf(3, async () => (await play("", "Infinity")).ms),
      "ms",
    );
  },
  async crowd() {
    const link = TWELVE.replace(/(\w+) ?/g, "opt=$1&").slice(0, -1);
    sayFrames("12 racers", await play(link, "1", { limit: 6000 }));
    sayFrames("12 racers at full speed", await play(link, "Infinity"));
  },
  async wide() {
    sayFrames("width 4,096", await play("hidden=4096", "Infinity", { limit: 2500 }));
    sayFrames("width 4,096, batch 65,536", await play("hidden=4096&batch=65536", "1", { limit: 2500 }));
    sayFrames("two layers of 1,024", await play("hidden=1024,1024", "1", { limit: 2500 }));
    sayFrames("two layers of 4,096", await play("hidden=4096,4096&opt=adam", "1", { limit: 8000 }));
    sayFrames(
      "five layers of 4,096",
      await play(`hidden=${Array(5).fill(4096)}&opt=sgd`, "1", { limit: 8000 }),
    );
    sayFrames(
      "PSGD, 8 layers of 256",
      await play(`hidden=${Array(8).fill(256)}&opt=psgd`, "1", { limit: 2500 }),
    );
  },
  async edit() {
    const edit = (page) => medianOf(5, async () => (await watch(page, ".racer .smaller")).ms);
    say("step-size edit at step 10,000, redrawn", await onPage("at=10000", edit), "ms");
  },
  async memory() {
    await onPage("steps=10000000&hidden=4&batch=8&opt=adam&at=1000000", async (page) => {
      await sayMemory("memory after 1 million steps", page);
      await page.select("#speed", "Infinity");
      await watch(page, "#play");
      await page.waitForFunction(() => document.querySelector("#scrub").value === "10000000");
      await sayMemory("memory after 10 million steps", page);
    });
    await onPage("steps=200&at=200", async (page) => {
      const churn = async (rounds) => {
        for (let round = 0; round < rounds; round++) {
          for (const control of ["#restart", round % 2 ? ".larger" : ".smaller", "#new-seed", "#step"]) {
            document.querySelector(control).click();
          }
          if (round % 10 === 0) await new Promise(requestAnimationFrame);
        }
        window.callbacks.length = 0;
      };
      await page.evaluate(churn, 100);
      await sayMemory("memory after 100 restarts and edits", page);
      await page.evaluate(churn, 900);
      await sayMemory("memory after 1,000 restarts and edits", page);
    });
  },
};

const wanted = process.argv.slice(2);
await inChromium(async (lend) => {
  onPage = lend;
  for (const name of wanted.length ? wanted : Object.keys(MEASUREMENTS)) await MEASUREMENTS[name]();
});
