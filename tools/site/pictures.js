// Makes the gallery's pictures, the link preview and the touch icon, by opening each link in the built page:
// `./dev build --quick && node tools/site/pictures.js [ID...]`. Then build again, to publish them.
import { readFileSync, writeFileSync } from "node:fs";
import { launch } from "../../tests/browser/browsers.js";
import { serve } from "./serve.js";

const FOLDER = "www/welcome/pictures";
const TILE = { width: 352, height: 264, deviceScaleFactor: 2 };
const PREVIEW = { width: 1200, height: 630 };
const ICON = { width: 180, height: 180 };

/** For each kind of picture, the part of the page that fills it, and any styles that leave only the essence. */
const PARTS = {
  cost: ["#cost .plot"],
  measure: ["#ratio .plot"],
  landscape: ["#landscape .plot"],
  // The map is the left 64% of this figure, below a line of key.
  weights: [
    "#weights .plot",
    `#weights .plot { min-width: ${TILE.width / 0.64}px; min-height: ${TILE.height + 24}px; translate: 0 -24px }`,
  ],
  trend: [
    ".study-pictures figure:last-child [role=img]",
    ".study-pictures svg { width: 100%; height: 100% }",
  ],
  // Its cells alone, in the units of the drawing, which is stretched to the tile.
  heat: [
    ".study-pictures figure:first-child [role=img]",
    `.study-pictures svg { width: 100%; height: 100% }
     .study-pictures svg image { x: 0; y: 0; width: 100%; height: 100%; image-rendering: pixelated }
     .study-pictures :is(svg > :not(image), svg ~ *) { display: none }`,
  ],
  // Two cards: the first two racers, or the target and the only one.
  cards: [
    "#cards",
    `#cards { display: grid; grid-template-columns: 1fr 1fr; align-content: center }
     #cards .card { padding: 0; border: 0; box-shadow: none }
     #cards .optimizer { background: none }
     #cards .picture { display: block }
     #cards .map { width: 100%; max-width: none }
     #target:has(+ * + *), .card:nth-child(n + 4), #cards :is(.icon, .scores, .legend, .hint, .step-size) { display: none }
     #cards header { min-height: 2.2rem }`,
  ],
};

const server = await serve("dist", 0);
const browser = await launch("chromium");

async function settle(page) {
  const frames = () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const busy = '[data-working], [data-arranging], [aria-busy="true"], [data-state="running"]';
  await page.evaluate(frames);
  await page.waitForFunction((busy) => window.magrad && !document.querySelector(busy), {}, busy);
  await page.evaluate(frames);
}

async function open(link, screen) {
  const page = await browser.newPage();
  page.setDefaultTimeout(600_000);
  await page.setViewport(screen);
  await page.goto(`${server.url}#${link}`);
  await page.addStyleTag({ content: "#notices { display: none } * { transition: none !important }" });
  await settle(page);
  return page;
}

async function photograph({ id, link, picture }) {
  const [part, styles = ""] = PARTS[picture];
  // A study draws its charts to the width of the screen. The rest take their size from the styles.
  const page = await open(link, { ...TILE, width: picture === "trend" ? 460 : 1366, height: 768 });
  await page.waitForSelector(part);
  const filling = `${part} { position: fixed !important; inset: 0 !important; z-index: 99; margin: 0 !important;
    width: ${TILE.width}px !important; height: ${TILE.height}px !important; background: var(--surface) }`;
  await page.addStyleTag({ content: filling + styles });
  for (const theme of ["light", "dark"]) {
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: theme }]);
    await settle(page);
    if (picture === "heat")
      await page.$eval(`${part} svg`, (svg) => svg.setAttribute("preserveAspectRatio", "none"));
    const clip = { x: 0, y: 0, width: TILE.width, height: TILE.height };
    await page.screenshot({
      path: `${FOLDER}/${id}-${theme}.webp`,
      quality: 72,
      clip,
      captureBeyondViewport: false,
    });
  }
  await page.close();
}

/** The first screen at the end of its race, and the page's own icon with its corners filled. */
async function photographSite() {
  const page = await open("at=10000", PREVIEW);
  await page.addStyleTag({
    content: `.transport, .actions, #tabs, #about, #fairness, .add, .step-size, #job { display: none !important }
    .icon, .term { visibility: hidden }`,
  });
  await settle(page);
  await page.screenshot({ path: `${FOLDER}/preview.png` });
  const icon = decodeURIComponent(await page.$eval("link[rel=icon]", ({ href }) => href.split(/,(.*)/)[1]));
  await page.setViewport(ICON);
  await page.setContent(`<body style="margin: 0">${icon.replace(/ rx='\d+'/, "")}`);
  await page.screenshot({ path: `${FOLDER}/touch-icon.png` });
}

const wanted = (id) => process.argv.length <= 2 || process.argv.includes(id);
const read = (path) => JSON.parse(readFileSync(path, "utf8"));
try {
  const [before, sources] = [read(`${FOLDER}/sources.json`), {}];
  for (const experiment of read("www/welcome/gallery.json")) {
    const { id, link, picture } = experiment;
    if (wanted(id)) await photograph(experiment);
    // What each picture was made from, so that a test can tell when it is out of date.
    sources[id] = wanted(id) ? { link, picture } : before[id];
  }
  if (wanted("site")) await photographSite();
  writeFileSync(`${FOLDER}/sources.json`, `${JSON.stringify(sources, null, 2)}\n`);
} finally {
  await Promise.all([browser.close(), server.close()]);
}
