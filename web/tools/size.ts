// size: guards against an accident that swells all that a first visit loads, or the single file.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { dist } from "./files";

const FIRST_VISIT_BYTES = 3_000_000;
const SINGLE_FILE_BYTES = 10_000_000;

function report(name: string, bytes: number, budget?: number): void {
  const over = budget !== undefined && bytes > budget;
  const verdict = budget === undefined ? "" : `  ${over ? "OVER" : "within"} ${budget / 1000} KB`;
  console.log(`${name.padEnd(40)}${(bytes / 1000).toFixed(1).padStart(8)} KB${verdict}`);
  if (over) process.exitCode = 1;
}

const assets = readdirSync(join(dist, "assets")).map((name) => `assets/${name}`);
let total = 0;
for (const name of ["index.html", "icon.svg", "manifest.webmanifest", "sw.js", ...assets]) {
  const bytes = gzipSync(readFileSync(join(dist, name)), { level: 9 }).length;
  report(name, bytes);
  total += bytes;
}
report("first visit, gzipped", total, FIRST_VISIT_BYTES);
report("sai.html", statSync(join(dist, "sai.html")).size, SINGLE_FILE_BYTES);
