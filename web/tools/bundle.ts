// Turns the TypeScript and the style sheets into one script, one sheet and the service worker.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, buildSync } from "esbuild";
import { type Files, root, sha256 } from "./files";

function bundle(options: BuildOptions): Buffer {
  const { outputFiles } = buildSync({
    absWorkingDir: root,
    bundle: true,
    charset: "utf8",
    format: "iife",
    legalComments: "none",
    minify: true,
    target: ["chrome111", "firefox115", "safari16.4"],
    ...options,
    write: false,
  });
  return Buffer.concat(outputFiles.map((file) => file.contents));
}

export function script(glue: string, minify: boolean): Buffer {
  const editor = 'import * as editor from "./web/editor/index"; globalThis.saiEditor = editor;';
  return bundle({
    stdin: { contents: `${editor} import "./web/boot";`, resolveDir: root },
    alias: { "sai-wasm": glue },
    define: { "import.meta.url": "document.baseURI" },
    minify,
  });
}

/** base.css, then the other sheets by name. */
export function styles(): Buffer {
  const resolveDir = join(root, "public/styles");
  const sheets = readdirSync(resolveDir).filter((name) => name.endsWith(".css"));
  sheets.sort().sort((a, b) => Number(b === "base.css") - Number(a === "base.css"));
  const contents = sheets.map((name) => `@import "./${name}";`).join("\n");
  return bundle({ stdin: { contents, resolveDir, loader: "css" } });
}

export function serviceWorker(release: Files): Buffer {
  const hashes = Object.entries(release).map(([name, content]) => [name, `sha256-${sha256(content, "base64")}`]);
  const id = sha256(JSON.stringify(hashes)).slice(0, 12);
  const define = { RELEASE: JSON.stringify({ id, files: Object.fromEntries(hashes) }) };
  return bundle({ entryPoints: ["web/worker/sw.ts"], define });
}
