// Where everything beyond the first screen joins the page. Each part loads when it is first used.
import { askForLink } from "./links.js";
import { addMenuItem } from "./ui/menu.js";

export function addFeatures() {
  addMenuItem("page", { label: "Open a link…", control: "open", run: askForLink });
}
