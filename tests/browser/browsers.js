// Finds and starts the browsers. Run as a program, it prints the Debian packages of any that is missing.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";

const BROWSERS = {
  chromium: {
    programs: ["chromium", "chromium-browser", "google-chrome", "Google Chrome"],
    options: {
      browser: "chrome",
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-gpu",
        "--disable-quic",
        "--disable-sync",
        "--no-first-run",
        ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ],
    },
  },
  firefox: {
    programs: ["firefox-esr", "firefox"],
    options: {
      browser: "firefox",
      extraPrefsFirefox: {
        "network.captive-portal-service.enabled": false,
        "network.connectivity-service.enabled": false,
        "network.dns.disablePrefetch": true,
      },
    },
  },
};
const MAC_FOLDERS = ["Google Chrome", "Firefox"].map((name) => `/Applications/${name}.app/Contents/MacOS`);

/** A browser under test sees only the fonts that the project installs. */
export const BROWSER_ENVIRONMENT = {
  ...process.env,
  FONTCONFIG_FILE: fileURLToPath(new URL("fonts.conf", import.meta.url)),
};

const chosen = process.env.MAGRAD_BROWSER;
if (chosen && !(chosen in BROWSERS))
  throw new Error(`MAGRAD_BROWSER must be chromium or firefox, not ${chosen}`);

/** Both browsers, or the one that MAGRAD_BROWSER names. */
export const browserNames = chosen ? [chosen] : Object.keys(BROWSERS);

function find(name) {
  const folders = [...process.env.PATH.split(delimiter), ...MAC_FOLDERS];
  return BROWSERS[name].programs
    .flatMap((program) => folders.map((folder) => join(folder, program)))
    .find(existsSync);
}

export function launch(name) {
  const executablePath = find(name);
  if (!executablePath) throw new Error(`None of these is on PATH: ${BROWSERS[name].programs.join(", ")}`);
  return puppeteer.launch({
    executablePath,
    env: BROWSER_ENVIRONMENT,
    timeout: 120_000,
    protocolTimeout: 600_000,
    ...BROWSERS[name].options,
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const missing = browserNames.filter((name) => !find(name));
  console.log(missing.map((name) => BROWSERS[name].programs[0]).join(" "));
}
