// Same link, same bits, on CPUs that qemu emulates. The kernels pick their instructions by CPU, so each runs other code.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import { chosenLinks, randomLinks } from "./released.js";

const x86 = (cpu) => ["qemu-x86_64", "-cpu", cpu, "target/release/magrad"];
const CPUS = [
  ["x86 with SSE2 alone", x86("qemu64")],
  ["x86 with SSE4.2", x86("Nehalem")],
  ["x86 with AVX2", x86("Haswell")],
  ["aarch64 with Neon", ["qemu-aarch64", "target/aarch64/aarch64-unknown-linux-gnu/release/magrad"]],
];

describe("released links replay to their fingerprints", { concurrency: true }, () => {
  CPUS.forEach(([name, [emulator, ...command]], place) => {
    // Emulation is slow, so the CPUs share the random links.
    const share = randomLinks.filter((_, index) => index % CPUS.length === place);
    test(name, async () => {
      for (const link of [...chosenLinks, ...share]) {
        const { stderr } = await promisify(execFile)(emulator, [...command, "run", link]);
        assert.match(stderr, /the fingerprints match/, link);
      }
    });
  });
});
