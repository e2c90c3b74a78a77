// Walks every screen, menu and dialog in views.js. On every device its text must be whole, and axe-core must pass it.
//
// To narrow the walk, name a view with --test-name-pattern, or some widths as in MAGRAD_WIDTHS=320,1024.
// MAGRAD_SCREENSHOTS=1 saves each sight in target/screenshots. Only Chromium can be told the theme.
import assert from "node:assert/strict";
import { inChromium, resize, SCREENS, screenshot, setTheme, violations } from "./harness.js";
import { illegibleText, recordText } from "./legible.js";
import { VIEWS } from "./views.js";

const DEVICES = [
  { screen: SCREENS.phone, theme: "dark" },
  { screen: { width: 320, height: 640 }, theme: "light" },
  { screen: SCREENS.sideways, theme: "light" },
  { screen: SCREENS.laptop, theme: "light" },
  { screen: SCREENS.projector, theme: "light", isLarge: true },
].filter(({ screen }) => process.env.MAGRAD_WIDTHS?.split(",").includes(String(screen.width)) ?? true);

/** Goes through a view once, and gives the faults of each of its sights on each of `devices`. */
async function walk(name, devices, open) {
  const [faults, pages, [{ isLarge }]] = [[], [], devices];
  // Views are worked on a wide screen, where no bar lies over a control.
  const home = isLarge ? SCREENS.projector : SCREENS.laptop;
  await VIEWS[name]({
    async open(link) {
      // A link's check would not allow for one more key.
      const whole = [link.replace(/&check=\w+/, ""), isLarge && "view.large=1"].filter(Boolean).join("&");
      pages.push(await open(whole, { screen: home, prepare: recordText }));
      return pages.at(-1);
    },
    async look(page, sight, options) {
      // A pointer that rests on a chart covers it with a reading.
      await page.mouse.move(0, 0);
      for (const { screen, theme } of devices) {
        await Promise.all([setTheme(page, theme), resize(page, screen)]);
        const found = [...(await illegibleText(page, options)), ...(await violations(page))];
        faults.push(...found.map((fault) => `${sight} at ${screen.width}: ${fault}`));
        if (process.env.MAGRAD_SCREENSHOTS) {
          const fullPage = !(await page.$(":modal, :popover-open"));
          await screenshot(page, `${screen.width} ${name}, ${sight}`, { fullPage });
        }
      }
      await resize(page, home);
    },
  });
  for (const page of pages) await page.close();
  return faults;
}

for (const name of Object.keys(VIEWS)) {
  inChromium(`on every device: ${name}`, async ({ open }) => {
    const faults = [];
    // Large type is part of the link, so it takes a walk of its own.
    for (const large of [false, true]) {
      const devices = DEVICES.filter(({ isLarge = false }) => isLarge === large);
      if (devices.length) faults.push(...(await walk(name, devices, open)));
    }
    assert.ok(!faults.length, faults.join("\n"));
  });
}

inChromium("the walk finds each kind of fault that is put in its way", async ({ open }) => {
  const page = await open("steps=50&at=50", { prepare: recordText });
  assert.deepEqual(await illegibleText(page), []);
  const FAULTS = [
    [
      "#question { width: 5rem; overflow: hidden; white-space: nowrap }",
      /Which optimizer.*past the side of h1/,
    ],
    ["#job { height: 1em; overflow: hidden }", /past the top or bottom of p#job/],
    ["#setup { width: 1rem; padding: 0 }", /Setup.*past the side of button#setup/],
    ["#cost-meaning { margin-left: -2rem }", /overlaps “(Cost|How wrong)/],
    ["#position { min-width: 0; width: 0; white-space: normal; overflow-wrap: anywhere }", /“50”.*is split/],
    [".stepper input { flex: none; width: 0.5rem }", /“0\.\d+” in input is cut/],
    ["#measure { width: 3rem; white-space: pre }", /previous cost” in select#measure is cut/],
    ["#cost .cursor[hidden] { display: block !important; inset: 0; width: 4rem }", /is under div.cursor/],
    ["main { min-width: 1500px }", /html scrolls sideways/],
  ];
  for (const [content, expected] of FAULTS) {
    const style = await page.addStyleTag({ content });
    assert.match((await illegibleText(page)).join("\n"), expected);
    await style.evaluate((style) => style.remove());
  }

  await illegibleText(page);
  await page.$eval("#cost-chart", (canvas) => {
    const context = Object.assign(canvas.getContext("2d"), { font: "12px sans-serif", textAlign: "left" });
    context.resetTransform();
    context.fillText("off the edge", canvas.width - 20, 50);
    context.fillText("under", 100, 100);
    context.fillText("over", 110, 104);
    context.fillText("SGD (lr=0.21…", 100, 150);
  });
  assert.deepEqual(await illegibleText(page, { longNames: true }), [
    "“off the edge” in canvas#cost-chart runs past the side of canvas#cost-chart",
    "“SGD (lr=0.21…” in canvas#cost-chart is shortened",
    "“under” in canvas#cost-chart overlaps “over”",
  ]);
  await page.$eval("#scrub", (slider) => slider.removeAttribute("aria-label"));
  assert.match((await violations(page)).join(), /^label at #scrub/);
});
