// Turns index.html, www/ and the modules in target/site into dist/: the site and its one-file offline copy.
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

// It stands just above the present size, to stop it from growing unnoticed.
const FIRST_SCREEN_BUDGET = 825_000;
const MODULES = ["lab", "tools", "tables"];
const PICTURES = "www/welcome/pictures";
const MAIN_SCRIPT = '<script type="module" src="www/main.js"></script>';
const STYLESHEET = /<link rel="stylesheet" href="(www\/[^"]+)" ?\/?>/g;
const CHARSET = /<meta charset="utf-8" ?\/?>/;

const checksSize = process.argv.includes("--check-size");
const quick = process.argv.includes("--quick");
const source = readFileSync("index.html", "utf8").replace(/\n\s+/g, "\n");
const stylePaths = [...source.matchAll(STYLESHEET)].map(([, path]) => `./${path}`);
const wasm = MODULES.map((name) => [name, readFileSync(`target/site/${name}_bg.wasm`)]);

const sha256 = (contents, encoding) => createHash("sha256").update(contents).digest(encoding);
const gzip = (contents) => gzipSync(contents, { level: quick ? 1 : 9 });

/** Each file in www/lessons, named NUMBER-ID.json, in the order of the numbers. */
const lessons = readdirSync("www/lessons")
  .filter((file) => file.endsWith(".json"))
  .sort((one, other) => parseInt(one) - parseInt(other))
  .map((file) => ({
    id: basename(file, ".json").replace(/^\d+-/, ""),
    ...JSON.parse(readFileSync(`www/lessons/${file}`, "utf8")),
  }));

/** The module `#NAME`. Unlike a `define`, its value loads with the code that uses it. */
const jsonModule = (name, value) => ({
  name,
  setup({ onResolve, onLoad }) {
    onResolve({ filter: new RegExp(`^#${name}$`) }, ({ path }) => ({ path, namespace: name }));
    onLoad({ filter: /^/, namespace: name }, () => ({ contents: JSON.stringify(value), loader: "json" }));
  },
});

/** `addressOf` is given the name and the bytes of each of the gallery's pictures. */
function pagePlugins(addressOf) {
  const files = readdirSync(PICTURES).filter((file) => file.endsWith(".webp"));
  const names = files.map((file) => basename(file, ".webp"));
  const pictures = names.map((name) => [name, addressOf(name, readFileSync(`${PICTURES}/${name}.webp`))]);
  return [
    jsonModule("lessons", lessons),
    jsonModule("pictures", Object.fromEntries(pictures)),
    stylesInScripts,
  ];
}

// A feature's styles arrive with its code, so that the first screen does not pay for them.
const stylesInScripts = {
  name: "styles",
  setup({ onLoad }) {
    onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const text = JSON.stringify(output(await styleSheet([path], "dataurl"), ".css"));
      return {
        contents: `document.head.appendChild(document.createElement("style")).textContent = ${text};`,
      };
    });
  },
};

/** `fonts` is "file" to put each font beside the page, or "dataurl" to put it inside the styles. */
function styleSheet(paths, fonts) {
  const contents = paths.map((path) => `@import ${JSON.stringify(path)};`).join("");
  const stdin = { contents, loader: "css", resolveDir: "." };
  return bundle({ stdin, loader: { ".svg": "dataurl", ".woff2": fonts } });
}

function bundle(options) {
  return build({
    bundle: true,
    write: false,
    outdir: "dist",
    format: "esm",
    target: ["chrome100", "firefox115", "safari16.4"],
    minify: !quick,
    charset: "utf8",
    loader: { ".html": "text", ".rule": "text", ".svg": "dataurl", ".bin": "binary" },
    logLevel: "warning",
    ...options,
  });
}

const output = ({ outputFiles }, extension) =>
  outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? "";

/** Writes a file under a name that changes with its contents, so that a cache never mixes two versions. */
function publish(name, extension, contents) {
  const file = `${name}-${sha256(contents, "hex").slice(0, 8)}.${extension}`;
  writeFileSync(`dist/${file}`, contents);
  return file;
}

function replaceOnce(html, pattern, replacement) {
  const parts = html.split(pattern);
  if (parts.length !== 2) throw new Error(`index.html must contain ${pattern} exactly once`);
  return parts.join(replacement);
}

/** Lets the page load its own files from `origin`, and reach nothing else. */
function securityPolicy(html, origin) {
  const inline = [...html.matchAll(/<script(?: type="module")?>(.*?)<\/script>/gs)];
  const hashes = inline.map(([, script]) => `'sha256-${sha256(script, "base64")}'`);
  return [
    "default-src 'none'",
    `script-src ${[origin, "'wasm-unsafe-eval'", ...hashes].join(" ")}`,
    `connect-src ${origin} data: blob:`,
    `worker-src ${origin} blob:`,
    "style-src 'unsafe-inline'",
    `font-src ${origin} data:`,
    `img-src ${origin} data: blob:`,
    "form-action 'none'",
    "base-uri 'none'",
  ].join("; ");
}

function page({ head = "", styles, scripts, origin }) {
  const styled = replaceOnce(
    source.replace(STYLESHEET, ""),
    "</head>",
    `${head}<style>${styles}</style></head>`,
  );
  const [before, after] = replaceOnce(styled, MAIN_SCRIPT, "\0").split("\0");
  const policy = `<meta http-equiv="Content-Security-Policy" content="${securityPolicy(before + scripts + after, origin)}">`;
  return replaceOnce(before, CHARSET, `<meta charset="utf-8">${policy}`) + scripts + after;
}

async function workerScript(define) {
  return output(await bundle({ entryPoints: ["www/worker.js"], format: "iife", define }), ".js");
}

/** Writes the page with everything inside it. */
async function writeOfflineFile() {
  const styles = output(await styleSheet(stylePaths, "dataurl"), ".css");
  const define = { OFFLINE: "true" };
  const plugins = pagePlugins((_, bytes) => `data:image/webp;base64,${bytes.toString("base64")}`);
  const main = await bundle({ entryPoints: ["www/main.js"], define, plugins });
  const files = Object.fromEntries(
    wasm.map(([name, bytes]) => [name, `data:;base64,${gzip(bytes).toString("base64")}`]),
  );
  files.worker = await workerScript(define);
  const embedded = JSON.stringify(files).replaceAll("<", "\\u003c");
  const scripts = `<script>self.FILES=${embedded}</script><script type="module">${output(main, ".js")}</script>`;
  writeFileSync("dist/magrad-lab.html", page({ styles, scripts, origin: "" }));
}

/** Writes the fonts, and gives the styles with the name of the one font that the first screen needs. */
async function writeFonts() {
  const sheet = await styleSheet(stylePaths, "file");
  const fonts = sheet.outputFiles.filter(({ path }) => path.endsWith(".woff2"));
  for (const { path, contents } of fonts) writeFileSync(path, contents);
  copyFileSync("node_modules/@fontsource-variable/inter/LICENSE", "dist/inter-licence.txt");
  const font = basename(fonts.find(({ path }) => path.includes("inter-latin-wght")).path);
  return { styles: output(sheet, ".css"), font };
}

/**
 * Writes the touch icon and the picture for a link's preview, and gives their tags. The page itself loads neither.
 * Most apps that show a preview need its whole address, which begins with SITE_URL.
 */
function writePreview() {
  const [icon, picture] = ["touch-icon", "preview"].map((name) =>
    publish(name, "png", readFileSync(`${PICTURES}/${name}.png`)),
  );
  const site = process.env.SITE_URL;
  const properties = {
    type: "website",
    title: source.match(/<title>(.*?)</)[1],
    description: source.match(/name="description"\s+content="(.*?)"/)[1],
    image: site ? new URL(picture, site.replace(/\/?$/, "/")).href : picture,
    "image:alt": "Four optimizers’ falling costs, above what each has learnt of a pattern of stripes",
  };
  return [
    `<link rel="apple-touch-icon" href="${icon}">`,
    ...Object.entries(properties).map(([name, text]) => `<meta property="og:${name}" content="${text}">`),
    '<meta name="twitter:card" content="summary_large_image">',
  ].join("");
}

/** Writes the site, and gives the files that its first screen loads. */
async function writeSite() {
  const { styles, font } = await writeFonts();
  const files = Object.fromEntries(wasm.map(([name, bytes]) => [name, publish(name, "wasm", bytes)]));
  const define = () => ({ OFFLINE: "false", FILES: JSON.stringify(files) });
  files.worker = publish("worker", "js", await workerScript(define()));
  const { outputFiles, metafile } = await bundle({
    entryPoints: ["www/main.js"],
    entryNames: "[name]-[hash]",
    splitting: true,
    // With the first screen in every entry, it becomes one shared chunk instead of a dozen small ones.
    inject: ["www/main.js"],
    metafile: true,
    plugins: pagePlugins((name, bytes) => publish(name, "webp", bytes)),
    define: define(),
  });
  for (const { path, contents } of outputFiles) if (path.endsWith(".js")) writeFileSync(path, contents);

  const entry = Object.keys(metafile.outputs).find(
    (path) => metafile.outputs[path].entryPoint === "www/main.js",
  );
  const needed = new Set([entry]);
  for (const path of needed) {
    for (const next of metafile.outputs[path].imports)
      if (next.kind === "import-statement") needed.add(next.path);
  }
  const [main, ...chunks] = [...needed].map((path) => basename(path));
  const scripts = [
    `<link rel="preload" href="${files.lab}" as="fetch" crossorigin>`,
    `<link rel="preload" href="${font}" as="font" crossorigin>`,
    ...chunks.map((chunk) => `<link rel="modulepreload" href="${chunk}">`),
    `<script type="module" src="${main}"></script>`,
  ].join("");
  writeFileSync("dist/index.html", page({ head: writePreview(), styles, scripts, origin: "'self'" }));
  return ["index.html", files.lab, font, main, ...chunks];
}

function checkBudget(files) {
  const sizes = files.map((file) => [file, gzip(readFileSync(`dist/${file}`)).length]);
  const total = sizes.reduce((sum, [, size]) => sum + size, 0);
  const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} KB`;
  console.log(`First screen: ${kilobytes(total)} gzipped, of ${kilobytes(FIRST_SCREEN_BUDGET)} allowed`);
  if (total <= FIRST_SCREEN_BUDGET || !checksSize) return;
  for (const [file, size] of sizes) console.error(`  ${kilobytes(size).padStart(9)}  ${file}`);
  console.error(
    "The first screen is too large. Move code into the tools module, or behind a dynamic import.",
  );
  process.exitCode = 1;
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
await writeOfflineFile();
const firstScreen = await writeSite();
if (!quick) checkBudget(firstScreen);
