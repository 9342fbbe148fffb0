// A static file server on the loopback address, for `cargo xtask serve` and the browser tests.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname, join, sep } from "node:path";
import { type Files, sha256 } from "./files";

const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".webmanifest": "application/manifest+json",
};

interface Options {
  port?: number;
  base?: string;
  instead?: Files;
}

export interface Server {
  url: string;
  close(): void;
}

/** Serves `folder` under the path `base`. Port 0 takes any free one. `instead` replaces files by name. */
export async function serve(folder: string, { port = 0, base = "/", instead = {} }: Options = {}): Promise<Server> {
  const server = createServer(async (request, response) => {
    try {
      const path = decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname);
      if (`${path}/` === base) return void response.writeHead(301, { location: base }).end();
      const file = join(folder, path.slice(base.length) || "index.html");
      if (!path.startsWith(base) || !file.startsWith(join(folder, sep))) throw new Error("outside the site");
      const content = instead[basename(file)] ?? (await readFile(file));
      const type = TYPES[extname(file)] ?? "application/octet-stream";
      const headers = { "content-type": type, "cache-control": "no-cache", etag: `"${sha256(content)}"` };
      if (request.headers["if-none-match"] === headers.etag) response.writeHead(304, headers).end();
      else response.writeHead(200, headers).end(content);
    } catch {
      response.writeHead(404).end("Not found");
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`,
    close: () => server.close().closeAllConnections(),
  };
}
