// Drives WebKitGTK, the engine of Safari and of every iPhone browser. Puppeteer cannot, so this uses WebDriver.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Builder, By } from "selenium-webdriver";
import { DriverService } from "selenium-webdriver/remote/index.js";
import { BROWSER_ENVIRONMENT } from "../browser/browsers.js";
import { PATIENCE_MS } from "../browser/harness.js";

const MINI_BROWSER = "/usr/lib/x86_64-linux-gnu/webkit2gtk-4.1/MiniBrowser";

/**
 * Declares a test whose body gets a `Page` in a new browser. The test fails if the page reports an error.
 * The window keeps its first size, 1024 × 768: resizing can wait for ever where there is no window manager.
 */
export function inWebKit(name, body) {
  test(`${name} (webkit)`, { timeout: 2 * PATIENCE_MS }, async () => {
    const service = new WebKitService().setLoopback(true).setEnvironment(BROWSER_ENVIRONMENT).build();
    try {
      const driver = await new Builder()
        .usingServer(await service.start(PATIENCE_MS))
        .withCapabilities({
          browserName: "MiniBrowser",
          "webkitgtk:browserOptions": { binary: MINI_BROWSER, args: ["--automation"] },
          timeouts: { script: PATIENCE_MS },
        })
        .build();
      try {
        const page = new Page(driver);
        await body(page);
        await page.assertNoErrors();
      } finally {
        await driver.quit();
      }
    } finally {
      await service.kill();
    }
  });
}

class WebKitService extends DriverService.Builder {
  constructor() {
    super("WebKitWebDriver");
    this.addArguments("--host=127.0.0.1");
  }
}

class Page {
  constructor(driver) {
    this.driver = driver;
  }

  /** Loads the page afresh, even if only the fragment differs. */
  async open(address) {
    await this.assertNoErrors();
    await this.driver.get("about:blank");
    await this.driver.get(address);
    await this.evaluate(() => {
      window.errors = [];
      addEventListener("error", ({ message }) => window.errors.push(message));
      addEventListener("unhandledrejection", ({ reason }) => window.errors.push(String(reason)));
      console.error = (...parts) => window.errors.push(parts.join(" "));
      navigator.clipboard.writeText = async (text) => void (window.copiedText = text);
    });
    await this.waitFor(() => Boolean(window.magrad));
  }

  async assertNoErrors() {
    assert.deepEqual(await this.evaluate(() => window.errors ?? []), [], "the page reported errors");
  }

  /** WebKit's driver fails on a result of `undefined`. */
  evaluate(script, ...args) {
    return this.driver.executeScript(`return (${script})(...arguments) ?? null`, ...args);
  }

  /** Waits until `script` gives something true, and gives that. */
  waitFor(script, ...args) {
    return this.driver.wait(() => this.evaluate(script, ...args), PATIENCE_MS, `${script} with ${args}`);
  }

  waitForText(selector, text) {
    const holds = (selector, text) => document.querySelector(selector)?.innerText.includes(text);
    return this.waitFor(holds, selector, text);
  }

  /** The element, once it is on show and the layout is final. */
  async find(selector) {
    const isReady = (selector) =>
      !("arranging" in document.body.dataset) && document.querySelector(selector)?.checkVisibility();
    await this.waitFor(isReady, selector);
    return this.driver.findElement(By.css(selector));
  }

  async click(selector) {
    await (await this.find(selector)).click();
  }

  async type(selector, text) {
    await (await this.find(selector)).sendKeys(text);
  }

  /** Gives the text that pressing a button copies. */
  async copiedBy(selector) {
    await this.evaluate(() => (window.copiedText = undefined));
    await this.click(selector);
    return this.waitFor(() => window.copiedText);
  }
}
