import assert from "node:assert/strict";
import { finishPart, importTable } from "./classroom.js";
import { browserTest, magradJson, OFFLINE_URL, siteUrl } from "./harness.js";
import { waitForText } from "./page.js";

/** Collects the addresses that a page asks for, apart from data that it holds itself. */
const recordInto = (requests) => (page) =>
  page.on("request", (request) => /^(data|blob):/.test(request.url()) || requests.push(request.url()));

browserTest(
  "the offline file runs a race, a study, a lesson and a table import with no request",
  async ({ open }) => {
    const requests = [];
    const page = await open("steps=200", { offline: true, prepare: recordInto(requests) });
    await page.select("#speed", "Infinity");
    await page.click("#play");
    await waitForText(page, "#position", "200 / 200");
    const fingerprints = (await magradJson("run", "steps=200")).runs.map((run) => run.fingerprint);
    await page.waitForFunction((ending) => location.hash.endsWith(ending), {}, `&fp=${fingerprints}`);

    await page.click("#try-seeds");
    await page.waitForSelector('#study-compare[data-state="complete"]');
    await waitForText(page, "#study-compare", (await magradJson("compare", "steps=200")).verdict.sentence);

    await page.click("#tab-race");
    await importTable(page);

    await page.click("#tab-lessons");
    await (await page.waitForSelector('[data-lesson="momentum"]')).click();
    assert.match(await finishPart(page, 2), /As you predicted/);
    assert.deepEqual(
      requests.filter((url) => !url.startsWith(OFFLINE_URL)),
      [],
    );
  },
);

browserTest("the first screen asks only for what its budget counts", async ({ open }) => {
  const requests = [];
  const page = await open("at=100", { prepare: recordInto(requests) });
  await waitForText(page, "#position", "100 /");
  const counted = await page.$$eval("link[href], script[src]", (tags) =>
    tags.map((tag) => tag.href ?? tag.src),
  );
  const site = await siteUrl();
  assert.ok(requests.some((url) => url.endsWith(".wasm")));
  assert.deepEqual(
    requests.filter((url) => url.split("#")[0] !== site && !counted.includes(url)),
    [],
  );
});

browserTest("the page brings its own font, and no chart is drawn without it", async ({ open }) => {
  const prepare = (page) =>
    page.evaluateOnNewDocument(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      window.fontWasReady = [];
      CanvasRenderingContext2D.prototype.fillText = function (...args) {
        const isLoaded = (face) =>
          face.status === "loaded" && this.font.includes(face.family.replaceAll('"', ""));
        window.fontWasReady.push([...document.fonts].some(isLoaded));
        fillText.apply(this, args);
      };
    });
  for (const offline of [false, true]) {
    const page = await open("at=100", { offline, prepare });
    await waitForText(page, "#position", "100 /");
    assert.deepEqual(await page.evaluate(() => [...new Set(window.fontWasReady)]), [true]);
  }
});

browserTest("the page's security policy refuses a request to another origin", async ({ open }) => {
  const testServer = await siteUrl();
  for (const [offline, address] of [
    [true, testServer],
    [false, testServer.replace("127.0.0.1", "localhost")],
  ]) {
    const page = await open("", { offline });
    // The refusal is logged as an error, and here it is the expected result.
    page.removeAllListeners("console").removeAllListeners("pageerror");
    const broken = await page.evaluate(async (address) => {
      const violation = new Promise((resolve) => addEventListener("securitypolicyviolation", resolve));
      const answered = await fetch(address, { mode: "no-cors" }).then(
        () => true,
        () => false,
      );
      return answered ? "nothing" : (await violation).effectiveDirective;
    }, address);
    assert.equal(broken, "connect-src");
  }
});
