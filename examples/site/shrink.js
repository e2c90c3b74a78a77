// Makes a WebAssembly module smaller, in place: `node shrink.js MODULE.wasm`. No arithmetic changes.
import { readFileSync, writeFileSync } from "node:fs";
import binaryen from "binaryen";

/** These word a panic's message and then trap. Nothing shows the message in a page, so they may trap at once. */
const PANICS =
  /^core(\[\w+\])?::(panicking::|.*::(slice_index_fail|slice_error_fail|unwrap_failed|expect_failed))/;

/** What rustc's output uses. With more, the optimiser could write instructions that older browsers lack. */
const FEATURES = [
  "BulkMemory",
  "BulkMemoryOpt",
  "Multivalue",
  "MutableGlobals",
  "NontrappingFPToInt",
  "ReferenceTypes",
  "SignExt",
  "SIMD128",
];

const [path] = process.argv.slice(2);
const module = binaryen.readBinary(readFileSync(path));
module.setFeatures(FEATURES.reduce((all, name) => all | binaryen.Features[name], 0));
for (let index = 0; index < module.getNumFunctions(); index++) {
  const routine = module.getFunctionByIndex(index);
  const name = binaryen.Function.getName(routine).replaceAll("\\5b", "[").replaceAll("\\5d", "]");
  if (PANICS.test(name)) binaryen.Function.setBody(routine, module.unreachable());
}
binaryen.setOptimizeLevel(2);
binaryen.setShrinkLevel(1);
module.optimize();
if (!module.validate()) throw new Error(`${path} is not valid after shrinking`);
writeFileSync(path, module.emitBinary());
