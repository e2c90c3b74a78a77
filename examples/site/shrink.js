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

/**
 * Blanks the source locations that only those messages used. Each is four words: the address and length of a
 * file's name, a line and a column. This also keeps the builder's own folders out of the module.
 */
function withoutLocations(file) {
  const module = binaryen.readBinary(file);
  const { offset, data } = module.getDataSegmentInfo(module.getDataSegment(".rodata"));
  const start = file.indexOf(Buffer.from(data));
  const constants = file.subarray(start, start + data.byteLength);
  const blanks = [];
  for (let at = 0; at + 16 <= constants.length; at += 4) {
    const name = constants.readUInt32LE(at) - offset;
    const end = name + constants.readUInt32LE(at + 4);
    if (
      name < 0 ||
      end - name > 400 ||
      !/^[\w./][ -~]*\.rs\0$/.test(constants.toString("latin1", name, end + 1))
    )
      continue;
    blanks.push([at, at + 16], [name, end]);
  }
  for (const range of blanks) constants.fill(0, ...range);
  return file;
}

const [path] = process.argv.slice(2);
const module = binaryen.readBinary(withoutLocations(readFileSync(path)));
module.setFeatures(FEATURES.reduce((all, name) => all | binaryen.Features[name], 0));
for (let index = 0; index < module.getNumFunctions(); index++) {
  const routine = module.getFunctionByIndex(index);
  const name = binaryen.Function.getName(routine).replaceAll("\\5b", "[").replaceAll("\\5d", "]");
  if (PANICS.test(name)) binaryen.Function.setBody(routine, module.unreachable());
}
binaryen.setOptimizeLevel(2);
binaryen.setShrinkLevel(2);
// The first kilobyte is the far end of the stack, so additions to an address may become offsets.
binaryen.setLowMemoryUnused(true);
module.optimize();
module.optimize();
// Like functions end up side by side, where gzip can see that they are alike.
module.runPasses(["reorder-functions-by-name"]);
if (!module.validate()) throw new Error(`${path} is not valid after shrinking`);
writeFileSync(path, module.emitBinary());
