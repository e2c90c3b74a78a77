// The way in: what the first screen is about, and a gallery of experiments.
import pictures from "#pictures";
import adagrad from "../../src/optimizer/rules/adagrad.rule";
import magrad from "../../src/optimizer/rules/magrad.rule";
import { drawProblem } from "../problem/thumbnails.js";
import { on, state } from "../shell.js";
import { el, find, fromMarkup } from "../ui/dom.js";
import findings from "./findings.json";
import gallery from "./gallery.json";
import markup from "./page.html";
import "./welcome.css";

/** The reader's own choices and the course that they were sent, which stay when an experiment is opened. */
const KEPT_KEYS = ["view.theme", "view.large", "class.course"];

/** @param {HTMLElement} panel */
export function mount(panel) {
  const page = fromMarkup(markup);
  find(".rules", page).append(rule("AdaGrad", adagrad), rule("MAGrad", magrad));
  find(".findings", page).append(...findings.map(finding));
  find(".gallery", page).append(...gallery.map(tile));
  panel.append(page);

  function followReader() {
    const kept = KEPT_KEYS.filter((key) => key in state.extras).map((key) => `&${key}=${state.extras[key]}`);
    for (const link of page.querySelectorAll("a")) link.href = `#${link.dataset.link}${kept.join("")}`;
    for (const image of page.querySelectorAll("img"))
      image.src = pictures[`${image.dataset.picture}-${state.theme.dark ? "dark" : "light"}`];
  }
  on("theme", followReader);
  on("open", followReader);
  return {
    async show() {
      followReader();
      find("h2", page).focus({ preventScroll: true });
      await drawProblem(find("canvas", page), "zebra");
    },
    hide: () => scrollTo(0, 0),
  };
}

/**
 * The lines of a built-in rule that set its memory and its weights, with the mean marked.
 * @param {string} title
 * @param {string} source
 */
function rule(title, source) {
  const lines = (source.match(/^[vw] = .*/gm) ?? []).join("\n");
  const parts = lines.split(/(mean\(\w+\))/).map((part, index) => (index % 2 ? el("mark", {}, part) : part));
  return el("div", {}, el("dt", {}, title), el("dd", {}, el("pre", {}, ...parts)));
}

/** @param {(typeof findings)[number]} finding */
function finding({ id, text, link }) {
  const check = el("a", { "data-link": link, "aria-describedby": `finding-${id}` }, "Check it");
  return el("li", {}, el("span", { id: `finding-${id}` }, text), " ", check);
}

/** @param {(typeof gallery)[number]} experiment */
function tile({ id, title, text, link }) {
  const picture = el("img", { alt: "", loading: "lazy", "data-picture": id });
  const words = [el("strong", {}, title), el("span", { className: "hint" }, text)];
  return el("li", {}, el("a", { className: "panel", "data-link": link }, picture, ...words));
}
