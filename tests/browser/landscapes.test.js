import assert from "node:assert/strict";
import { assertAccessible, browserTest, magradJson, rest, SCREENS, setTheme, THEMES } from "./harness.js";
import { addressOf, choose, closeDialog, pixels, textOf, type, waitForText } from "./page.js";
import { mapAt, openSetup, pick, RACERS, settings } from "./views.js";

const startOf = async (page) =>
  (await page.$eval("#landscape-card [name=start]", (input) => input.value)).split(",").map(Number);
const middleOf = (places) =>
  [0, 1].map((axis) => places.reduce((sum, place) => sum + place[axis], 0) / places.length);

/** Where the first racer's colour is on the map, below the key. */
async function firstRacer(page) {
  await rest(page);
  return (await pixels(page, "#landscape-map")).places(RACERS[0]).filter(([, y]) => y > 28);
}

browserTest("a picked landscape is a race worth watching, which the command replays", async ({ open }) => {
  const page = await open("", { offline: true });
  await openSetup(page);
  await pick(page, "rosenbrock");
  await closeDialog(page);
  await mapAt(page, 0);
  const before = await pixels(page, "#landscape-map");
  await page.select("#speed", "Infinity");
  await page.click("#play");
  assert.match(await mapAt(page, 500), /lowest ground is at \(1, 1\)/);
  const after = await pixels(page, "#landscape-map");
  for (const colour of RACERS)
    assert.ok(after.places(colour).length > before.places(colour).length + 30, colour);

  const link = await settings(page, { at: "500" });
  const { runs } = await magradJson("run", await addressOf(page));
  assert.deepEqual(
    runs.map((run) => run.fingerprint),
    link.get("fp").split(","),
  );
  assert.ok(runs.every((run) => run.diverged_at === null && run.last_cost < 2));

  await openSetup(page);
  await pick(page, "zebra");
  const restored = await settings(page, { problem: null, steps: null });
  assert.deepEqual(restored.getAll("opt"), ["magrad:lr=1", "adam:lr=0.01", "rmsprop:lr=0.01", "sgd:lr=0.1"]);
  assert.equal(await page.$eval("#landscape", (panel) => panel.checkVisibility()), false);
});

browserTest("a click, a drag and the arrow keys place the start", async ({ open }) => {
  const page = await open("problem=ravine&steps=400&opt=sgd:lr=0.1&at=400");
  await mapAt(page, 400);
  const map = await (await page.$("#landscape-map")).boundingBox();
  // The racer has arrived, so the right end of its trail is the minimum at (0, 0).
  const trail = await firstRacer(page);
  const right = Math.max(...trail.map(([x]) => x));
  const [x, y] = middleOf(trail.filter(([x]) => x > right - 9));
  await page.mouse.click(map.x + x, map.y + y);
  assert.ok(Math.hypot(...(await startOf(page))) < 0.15);

  await page.mouse.down();
  await page.mouse.move(map.x + x + 80, map.y + y - 80, { steps: 3 });
  await page.mouse.up();
  const [across, up] = await startOf(page);
  assert.ok(across > 0.5 && Math.abs(across - up) < 0.2, `${across}, ${up} is on the diagonal`);
  await mapAt(page, 400);
  assert.ok(
    (await firstRacer(page)).every(([left]) => left > x - 10),
    "the trail follows at once",
  );

  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ArrowUp");
  const moved = await startOf(page);
  assert.deepEqual(
    [moved[0] - across, moved[1] - up].map((by) => by.toFixed(2)),
    ["-0.10", "0.10"],
  );
  await settings(page, { start: moved.join(",") });
  await page.$eval("#landscape-map", (canvas) => {
    for (let press = 0; press < 5; press++)
      canvas.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown" }));
  });
  assert.equal((moved[1] - (await startOf(page))[1]).toFixed(2), "0.50", "no quick press is lost");
});

browserTest(
  "a tap places the start, and a phone fits it all",
  async ({ open }) => {
    const page = await open("problem=beale&steps=50&at=50", { screen: { ...SCREENS.phone, hasTouch: true } });
    await mapAt(page, 50);
    await page.tap("#landscape-map");
    await page.waitForFunction(() => location.hash.includes("start="));
    assert.ok(Math.hypot(...(await startOf(page))) < 1.5);
    for (const theme of THEMES) {
      await setTheme(page, theme);
      await assertAccessible(page);
    }
  },
  { only: "chromium" },
);

browserTest("the slider adds noise, and zooming changes only the view", async ({ open }) => {
  const page = await open("problem=ravine&steps=200&opt=sgd&at=200");
  await mapAt(page, 200);
  const calm = (await firstRacer(page)).length;
  await page.focus("#landscape-card [data-control=gradient-noise] [type=range]");
  for (let stop = 0; stop < 7; stop++) await page.keyboard.press("ArrowRight");
  const link = String(await settings(page, { "gradient-noise": "2", at: "200" }));
  await mapAt(page, 200);
  const noisy = (await firstRacer(page)).length;
  assert.ok(noisy > 2 * calm, `${noisy} pixels against ${calm}`);

  await page.click("#landscape [name=out]");
  assert.ok((await firstRacer(page)).length < 0.7 * noisy);
  await choose(page, "#landscape [aria-haspopup]", "usual view");
  assert.equal((await firstRacer(page)).length, noisy);
  assert.equal(String(await settings(page)), link);
});

browserTest("a typed formula is drawn, and a mistake in it loses nothing", async ({ open }) => {
  const page = await open("problem=himmelblau&steps=100&at=100");
  await mapAt(page, 100);
  await choose(page, "#landscape [aria-haspopup]", "Edit the formula");
  const field = "#landscape [name=formula]";
  await type(page, field, "(x - 40)^2 + (y + 7)^2");
  await page.waitForSelector('#landscape-map[aria-label*="lowest ground is at (40, -7)"]');

  await type(page, field, "x^2 + sqrtt(y)");
  await waitForText(page, "#landscape .error", "sqrtt");
  assert.match(await textOf(page, "#landscape .error"), /after [^:]+: .*sqrt/s);
  await page.click("#new-seed");
  await rest(page);
  assert.equal(await page.$eval(field, (input) => input.value), "x^2 + sqrtt(y)");
  await openSetup(page);
  assert.equal(await page.$eval("dialog [name=formula]", (input) => input.value), "x^2 + sqrtt(y)");
  await pick(page, "saddle");
  await pick(page, "landscape");
  await waitForText(page, "dialog .formula .error", "The race has (x - 40)^2 + (y + 7)^2");
});

browserTest("an assignment's lock holds on the map", async ({ open }) => {
  const page = await open("problem=ravine&steps=50&class.task=Tune&class.lock=start");
  await page.waitForSelector("#landscape-card [name=start]:disabled");
  await mapAt(page, 0);
  await page.click("#landscape-map");
  await page.keyboard.press("ArrowLeft");
  assert.match(await mapAt(page, 0), /The start is \(-4, 1\)/);
});
