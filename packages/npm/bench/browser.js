// Chromium, and a server of files on loopback.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";

/** @type {Record<string, string>} */
const TYPES = { ".js": "text/javascript", ".wasm": "application/wasm" };

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
export const CHROMIUM = process.env.CHROMIUM ?? onPath.find(existsSync) ?? "chromium";

/**
 * Serves a folder, with `page` at `/`.
 * @param {string} root
 */
export async function serve(root, { types = TYPES, page = "" } = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://localhost");
    const body = pathname === "/" ? `<!doctype html>${page}` : await readFile(join(root, pathname)).catch(() => "");
    response.writeHead(body ? 200 : 404, { "Content-Type": types[extname(pathname)] ?? "text/html" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return `http://127.0.0.1:${port}`;
}
