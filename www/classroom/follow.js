// The classroom's part of the first screen: it notices when a link needs the rest.
import { addressOf } from "../links.js";
import { fragment, on, state } from "../shell.js";
import { arrange } from "../ui/arrange.js";
import { el, find } from "../ui/dom.js";
import "./embed.css";

/** The link of the study last shown. It leaves the address with its tab, and a lesson's author may still want it. */
export let latestStudy = "";

export function followClassroomKeys() {
  let isInUse = false;
  const whole = el("a", { id: "whole-page", href: "#", target: "_blank" }, "Open in MAGrad Lab");
  // Written at the last moment, to carry the current step. Without its check, the edited link reads as typed.
  whole.onfocus = whole.onpointerdown = () => (whole.href = withoutEmbedding(addressOf(fragment())));
  find("main").append(whole);
  on("change", () => {
    document.documentElement.toggleAttribute("data-embedded", state.extras["view.embed"] === "1");
    if ("study.kind" in state.extras) latestStudy = state.link;
    isInUse ||= Object.keys(state.extras).some((key) => key.startsWith("class."));
    if (isInUse) arrange(async () => (await import("./banner.js")).followLink());
  });
}

const withoutEmbedding = (/** @type {string} */ address) => address.replace(/&check=\w+|&view\.embed=1/g, "");
