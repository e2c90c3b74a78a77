// Starts the page.
import { addFeatures } from "./features.js";
import { startLinks } from "./links.js";
import { startCards } from "./race/cards.js";
import { startCharts } from "./race/charts.js";
import { startTransport } from "./race/transport.js";
import { startVerdict } from "./race/verdict.js";
import { explainFailedStart, offerReloadAfterTrap } from "./recovery.js";
import { run } from "./run.js";
import { changed, on, setExtras, startLab, state, theme } from "./shell.js";
import { startTabs } from "./tabs.js";
import { find, setText } from "./ui/dom.js";
import { addedItems, attachMenu, attachTerms } from "./ui/menu.js";
import { attempt, clearErrors } from "./ui/notices.js";

function themeChoices() {
  return [
    {
      label: theme.dark ? "Light theme" : "Dark theme",
      run: () => setExtras({ "view.theme": theme.dark ? "light" : "dark" }),
    },
    {
      label: theme.large ? "Normal type" : "Large type, for a projector",
      run: () => setExtras({ "view.large": theme.large ? null : "1" }),
    },
  ];
}

function startMasthead() {
  on("change", () => setText(find("#question"), state.question));
  find("#setup").onclick = () => attempt(async () => (await import("./setup.js")).openSetup());
  attachMenu(find("#page-menu"), () => [addedItems.page, themeChoices()]);
}

/** An edit that works outdates an error. A change of theme, which the system can make unasked, does not. */
function clearErrorsOnEdits() {
  let isTheme = false;
  on("theme", () => (isTheme = true));
  on("change", () => {
    if (!isTheme) clearErrors();
    isTheme = false;
  });
}

function startPage() {
  offerReloadAfterTrap();
  clearErrorsOnEdits();
  addFeatures();
  attachTerms(document);
  startMasthead();
  startTransport();
  startCharts();
  startVerdict();
  startCards();
  startTabs();
  changed();
  startLinks();
  window.magrad = { run };
}

startLab().then(startPage, explainFailedStart);
