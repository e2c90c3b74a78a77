// Shows a lesson's text, from the tree that the library makes of its Markdown. No part of it becomes markup.
import { el } from "../ui/dom.js";
import "./text.css";

/** @import { Lesson, TextNode } from "#wasm/tools" */

const MATHML = "http://www.w3.org/1998/Math/MathML";
/** The attributes that lay a formula out. None can run or fetch anything. */
const LAYOUT =
  /^(display(style)?|accent(under)?|form|largeop|linethickness|[lr]space|mathvariant|(max|min)size|movablelimits|notation|scriptlevel|stretchy|symmetric|width|height|depth|voffset|style)$/;

/** The attributes that say what language a lesson's own text is in, and which way it runs. */
export const writtenAs = (/** @type {Partial<Lesson>} */ { language, direction }) => ({
  lang: language || undefined,
  dir: direction ?? "auto",
});

/**
 * Puts text in an element. A lone paragraph goes in bare, so that it suits a label or a heading.
 * @param {HTMLElement} element
 * @param {TextNode[]} nodes
 * @param {Partial<Lesson>} lesson
 */
export function showText(element, nodes, lesson) {
  const { lang, dir } = writtenAs(lesson);
  const [first] = nodes;
  const isBare = nodes.length === 1 && typeof first === "object" && "tag" in first && first.tag === "p";
  element.replaceChildren(...(isBare ? first.children : nodes).flatMap(build));
  element.classList.add("written");
  element.dir = dir;
  if (lang) element.lang = lang;
  else element.removeAttribute("lang");
  return element;
}

/**
 * @param {TextNode} node
 * @returns {Node | (Node | string)[]}
 */
function build(node) {
  // Two backticks in one piece of text would be taken for the library's quotes, and shown as code.
  if (typeof node === "string") return node.split(/(?<=`)/);
  if ("mathml" in node) {
    // A parsed document is inert, and only a formula's own elements are taken from it.
    const parsed = new DOMParser().parseFromString(node.mathml, "text/html");
    const isBlock = Boolean(parsed.querySelector('math[display="block"]'));
    // One on a line of its own may be wide enough to scroll, which takes the focus to do by keyboard.
    const tabIndex = isBlock ? 0 : undefined;
    const formula = el(
      "span",
      { className: "formula", translate: false, dir: "ltr", tabIndex },
      ...copyFormula(parsed.body),
    );
    return isBlock ? formula : el("span", { className: "joined" }, formula);
  }
  const { tag, detail, children } = node;
  /** @type {Record<string, Record<string, unknown>>} */
  const properties = {
    a: { href: detail, target: "_blank", rel: "noopener noreferrer" },
    ol: { start: Number(detail) },
    data: { translate: false, dir: "ltr" },
    code: { translate: false, dir: "ltr" },
    pre: { translate: false, dir: "ltr" },
    table: { className: "table" },
  };
  return el(/** @type {"p"} */ (tag), properties[tag], ...children.flatMap(build));
}

/**
 * @param {Node} parent
 * @returns {(Node | string)[]}
 */
function copyFormula(parent) {
  return [...parent.childNodes].flatMap((node) => {
    if (node instanceof Text) return [node.data];
    if (!(node instanceof Element) || node.namespaceURI !== MATHML) return copyFormula(node);
    const copy = document.createElementNS(MATHML, node.localName);
    for (const { name, value } of node.attributes) if (LAYOUT.test(name)) copy.setAttribute(name, value);
    copy.append(...copyFormula(node));
    return [copy];
  });
}
