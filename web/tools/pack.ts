// pack FOLDER [--dev]: writes dist/ around the wasm and the glue that wasm-bindgen left in FOLDER.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { zipSync } from "fflate";
import { unpack } from "../packing/unpack";
import { script, styles } from "./bundle";
import { dist, type Files, root, sha256, writeFiles } from "./files";
import { thirdPartyLicences } from "./licences";
import { type Parts, singleFile, staticSite } from "./pages";

/** In the form that `sha256sum --check` reads. */
function withChecksums(files: Files): Files {
  const lines = Object.entries(files).map(([name, content]) => `${sha256(content)}  ${name}\n`);
  return { ...files, SHA256SUMS: Buffer.from(lines.join("")) };
}

/** What xtask packed, once it is known to unpack to the same module. */
async function packedWasm(file: string, wasm: Buffer): Promise<Buffer> {
  const packed = readFileSync(file);
  if (!wasm.equals(await unpack(new Blob([packed]).stream()))) throw new Error(`${file} unpacks to another module`);
  return packed;
}

function release(parts: Parts, packed: Buffer): Files {
  const own = readFileSync(join(root, "LICENSE"));
  const others = thirdPartyLicences();
  const site = {
    ...staticSite({ ...parts, wasm: packed, isPacked: true }),
    "LICENSE.txt": own,
    "THIRD-PARTY-LICENSES.txt": Buffer.from(others),
  };
  // A fixed date gives the same zip for the same site.
  const zip = zipSync(withChecksums(site), { level: 9, mtime: new Date(2026, 0, 1) });
  return withChecksums({
    ...site,
    "sai.html": singleFile(parts, `${own}\n${others}`),
    "sai-site.zip": Buffer.from(zip),
  });
}

const [folder = "", flag] = process.argv.slice(2);
const dev = flag === "--dev";
const parts = {
  script: script(resolve(folder, "sai_app.js"), !dev),
  styles: styles(),
  wasm: readFileSync(join(folder, "sai_app_bg.wasm")),
};
writeFiles(dist, dev ? staticSite(parts) : release(parts, await packedWasm(join(folder, "sai_app.xz"), parts.wasm)));
console.log(dev ? "Wrote dist/index.html" : "Wrote dist/index.html, dist/sai.html and dist/sai-site.zip");
