// Serves dist/ on this machine alone: `node tools/site/serve.js [PORT]`.
import { fileURLToPath } from "node:url";
import { context } from "esbuild";

const HOST = "127.0.0.1";

/** Port 0 takes any free port; no port takes the first free one from 8000. */
export async function serve(folder, port) {
  const server = await context({ logLevel: "silent" });
  const listening = await server.serve({ servedir: folder, host: HOST, port });
  return { url: `http://${HOST}:${listening.port}/`, close: () => server.dispose() };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const port = process.argv[2];
  try {
    const { url } = await serve("dist", port === undefined ? undefined : Number(port));
    console.log(`MAGrad Lab is at ${url} (Ctrl-C stops it)`);
  } catch (error) {
    console.error(`Cannot serve on port ${port}: ${error.message}`);
    process.exit(1);
  }
}
