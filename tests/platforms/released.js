// The links that releases have written, each with its fingerprints.
import { readFileSync } from "node:fs";

const lines = (name) =>
  readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8")
    .trim()
    .split("\n");

/** Between them, every optimizer, problem and setting. */
export const chosenLinks = [...lines("v1/links.txt"), ...lines("v2/links.txt")];
export const randomLinks = lines("v1/random-links.txt");
