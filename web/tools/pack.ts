// pack FOLDER [--dev]: writes dist/ around the wasm and the glue that wasm-bindgen left in FOLDER.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { zipSync } from "fflate";
import { script, styles } from "./bundle";
import { dist, type Files, root, sha256, writeFiles } from "./files";
import { thirdPartyLicences } from "./licences";
import { type Parts, singleFile, staticSite } from "./pages";

/** In the form that `sha256sum --check` reads. */
function withChecksums(files: Files): Files {
  const lines = Object.entries(files).map(([name, content]) => `${sha256(content)}  ${name}\n`);
  return { ...files, SHA256SUMS: Buffer.from(lines.join("")) };
}

function release(parts: Parts): Files {
  const own = readFileSync(join(root, "LICENSE"));
  const others = thirdPartyLicences();
  const site = {
    ...staticSite(parts),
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
  wasm: readFileSync(join(folder, "sai_app_bg.wasm.xz")),
};
writeFiles(dist, dev ? staticSite(parts) : release(parts));
console.log(dev ? "Wrote dist/index.html" : "Wrote dist/index.html, dist/sai.html and dist/sai-site.zip");
