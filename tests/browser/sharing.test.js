import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import jsQR from "jsqr";
import { paste, shown } from "./classroom.js";
import { browserTest, copied, downloaded, magradJson, ROOT, scratchFile } from "./harness.js";
import { choose, closeDialog, copyLink, textOf, waitForText } from "./page.js";

const RACE = "seed=42&steps=50&opt=adam:lr=0.1";

async function openShare(page) {
  await choose(page, "#page-menu", "Share and present");
  await shown(page, "snippet");
}

async function pasteLink(page, link) {
  await choose(page, "#page-menu", "Open a link");
  await paste(page, "dialog textarea", link);
  await page.click("dialog .primary");
  await page.waitForSelector("dialog", { hidden: true });
}

browserTest("the QR code scans as the current link, without the projector's large type", async ({ open }) => {
  const page = await open(RACE);
  const link = await copyLink(page);
  const typeSize = () => page.evaluate(() => parseFloat(getComputedStyle(document.body).fontSize));
  const normal = await typeSize();
  await openShare(page);
  await page.click('[data-part="large"]');
  assert.ok((await typeSize()) > 1.2 * normal);
  await closeDialog(page);
  await openShare(page);
  const SIDE = 400;
  const pixels = await page.$eval(
    ".qr img",
    async (image, side) => {
      await image.decode();
      const context = new OffscreenCanvas(side, side).getContext("2d");
      context.drawImage(image, 0, 0, side, side);
      return [...context.getImageData(0, 0, side, side).data].join();
    },
    SIDE,
  );
  assert.equal(jsQR(Uint8ClampedArray.from(pixels.split(",")), SIDE, SIDE).data, link);
});

browserTest("a link that the browser will not copy is shown selected", async ({ open }) => {
  const page = await open(RACE);
  const link = await copyLink(page);
  await page.evaluate(() => (navigator.clipboard.writeText = () => Promise.reject(new Error("Denied"))));
  await page.click("#copy-link");
  const box = await page.waitForSelector("dialog textarea:focus");
  assert.equal(await box.evaluate((box) => box.value.slice(box.selectionStart, box.selectionEnd)), link);
});

browserTest("a link too long for a QR code says so", async ({ open }) => {
  const page = await open(`class.task=${"%C3%A9".repeat(600)}`);
  await openShare(page);
  assert.match(await textOf(page, ".share"), /too long for a QR code/);
});

browserTest(
  "the snippet embeds the race alone, and leaves the host page's history alone",
  async ({ open }) => {
    const page = await open(RACE, { offline: true });
    await openShare(page);
    const snippet = await copied(page, () => page.click('.share [data-part="copy"]'));
    scratchFile("magrad-lab.html", readFileSync(`${ROOT}/dist/magrad-lab.html`));
    const course = scratchFile("course.html", `<!doctype html><meta charset="utf-8">${snippet}`);
    await page.goto(pathToFileURL(course).href);
    const frame = await (await page.waitForSelector("iframe")).contentFrame();
    await frame.waitForFunction(() => window.magrad);
    assert.equal(await frame.$eval("#seed", (seed) => seed.value), "42");
    assert.equal(await frame.$eval("#tabs", (tabs) => tabs.checkVisibility()), false);
    const entries = await page.evaluate(() => history.length);
    await frame.click("#new-seed");
    assert.equal(await page.evaluate(() => history.length), entries);
    const whole = await frame.$eval("#whole-page", (link) => (link.focus(), link.href));
    const opened = await open(whole);
    await opened.waitForSelector("#tabs", { visible: true });
    assert.equal(
      await opened.$eval("#seed", (seed) => seed.value),
      await frame.$eval("#seed", (seed) => seed.value),
    );
  },
);

browserTest(
  "a link copied from a file holds no path, and opens in another copy and the command",
  async ({ open }) => {
    const link = await copyLink(await open(RACE, { offline: true }));
    assert.match(link, /^magrad-lab\.html#v=1&check=/);
    assert.equal((await magradJson("run", link)).runs[0].opt, "adam:lr=0.1");
    const other = await open();
    await pasteLink(other, link);
    await waitForText(other, "#position", "/ 50");
  },
);

browserTest(
  "a copy downloaded from a site makes links to that site",
  async ({ open }) => {
    const SITE = "https://lab.example/course/";
    const TYPES = { js: "text/javascript", html: "text/html" };
    const page = await open();
    // The site is a mock: every request is answered from dist/.
    await page.setRequestInterception(true);
    page.on("request", (request) => {
      if (!request.url().startsWith("https:")) return request.continue();
      const file = new URL(request.url()).pathname.split("/").at(-1) || "index.html";
      request.respond({
        body: readFileSync(`${ROOT}/dist/${file}`),
        contentType: TYPES[file.split(".").at(-1)],
      });
    });
    await page.goto(SITE);
    await page.waitForFunction(() => window.magrad);
    await openShare(page);
    const { name, bytes } = await downloaded(page, () => page.click('[data-part="offline"]'));
    await page.goto(`${pathToFileURL(scratchFile(name, bytes))}#${RACE}`);
    await page.waitForFunction(() => window.magrad);
    assert.ok((await copyLink(page)).startsWith(`${SITE}#v=1&check=`));
  },
  { only: "chromium" },
);

browserTest("a link that mail has mangled opens as it was sent, or is called damaged", async ({ open }) => {
  const page = await open(`${RACE}&formula=x1%3Ex2&problem=formula`);
  const link = await copyLink(page);
  const sent = link.split("#")[1];
  for (const mangled of [`${sent}.`, encodeURIComponent(sent)]) {
    assert.equal(await copyLink(await open(mangled)), link, mangled);
  }
  const other = await open();
  await pasteLink(other, link.replace(/.{30}/g, "$&\n> "));
  assert.equal(await copyLink(other), link);
  const cut = await open(sent.slice(0, sent.indexOf("&opt=")));
  await waitForText(cut, ".notice", "damaged");
  assert.equal(await cut.$eval("#seed", (seed) => seed.value), "1");
});
