// What the build (tools/site/bundle.js) provides to the page's modules.

/** True in the one-file copy of the page. */
declare const OFFLINE: boolean;

/** Each file's address. The offline copy has gzipped `data:` addresses, and the worker's source text. */
declare const FILES: Record<"lab" | "tools" | "tables" | "worker", string>;

/** The contents of each file in www/lessons, with an `id` from its name. */
declare module "#lessons" {
  const lessons: unknown[];
  export default lessons;
}

/** The address of each of the gallery's pictures, by its file's name without the extension. */
declare module "#pictures" {
  const addresses: Record<string, string>;
  export default addresses;
}

declare module "*.rule" {
  const source: string;
  export default source;
}

declare module "*.html" {
  const markup: string;
  export default markup;
}

declare module "*.svg" {
  const dataUrl: string;
  export default dataUrl;
}

declare module "*.bin" {
  const bytes: Uint8Array;
  export default bytes;
}

declare module "*.css" {}
