// Starts the page.
import { addFeatures } from "./features.js";
import { startLinks } from "./links.js";
import { startCards } from "./race/cards.js";
import { startCharts } from "./race/charts.js";
import { startTransport } from "./race/transport.js";
import { startVerdict } from "./race/verdict.js";
import { explainFailedStart, offerReloadAfterTrap } from "./recovery.js";
import { run } from "./run.js";
import { ask, on, setExtras, startLab, state } from "./shell.js";
import { startTabs } from "./tabs.js";
import { find, setText } from "./ui/dom.js";
import { submitFormsByScript } from "./ui/forms.js";
import { addedItems, attachMenu, attachTerms } from "./ui/menu.js";
import { attempt, clearErrors } from "./ui/notices.js";
import { keepNames, startMarking } from "./ui/verbatim.js";

function themeChoices() {
  const { theme } = state;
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
  find("#setup").onclick = () => attempt(async () => (await import("./setup.js")).toggleSetup());
  attachMenu(find("#page-menu"), () => [addedItems.page, themeChoices()]);
}

function guardAgainstTranslation() {
  const keepTitles = (/** @type {{title: string}[]} */ named) => keepNames(named.map(({ title }) => title));
  const methods = ask("methods", { racer: null, query: "" }).flatMap((group) => group.methods);
  keepTitles([...methods, ...methods.flatMap(({ variants }) => variants)]);
  on("change", () => keepTitles(state.racers));
  startMarking();
}

function startPage() {
  offerReloadAfterTrap();
  on("change", clearErrors);
  guardAgainstTranslation();
  submitFormsByScript();
  addFeatures();
  attachTerms(document);
  startMasthead();
  startTransport();
  startCharts();
  startVerdict();
  startCards();
  startTabs();
  // Every control draws itself on a change, and the address may hold a link that cannot be opened.
  setExtras({});
  startLinks();
  Object.assign(window, { magrad: { run } });
}

// A canvas keeps whichever font it was drawn with, so nothing is drawn until the font has loaded or failed to.
const fontSettled = document.fonts.load('1em "Inter Variable"', "A").catch(() => {});

Promise.all([startLab(), fontSettled]).then(startPage, explainFailedStart);
