// The licences of every crate and npm package that goes into the site.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "./files";

interface Library {
  title: string;
  licence: string;
  authors: string[];
  folder: string;
  script?: string;
}

interface Crate {
  name: string;
  version: string;
  license: string | null;
  authors: string[];
  source: string | null;
  manifest_path: string;
}

function cargo(line: string): string {
  return execFileSync("cargo", line.split(" "), { cwd: root, encoding: "utf8", maxBuffer: 64 << 20 });
}

function crates(): Library[] {
  const target = "wasm32-unknown-unknown";
  const tree = cargo(`tree --package sai-app --target ${target} --edges normal,no-proc-macro --prefix none`);
  const linked = new Set(tree.split("\n").map((line) => line.trim().split(" ", 2).join(" ")));
  const packages: Crate[] = JSON.parse(cargo(`metadata --format-version 1 --filter-platform ${target}`)).packages;
  return packages
    .filter((crate) => crate.source && linked.has(`${crate.name} v${crate.version}`))
    .map((crate) => ({
      title: `${crate.name} ${crate.version}`,
      licence: crate.license ?? "see its text",
      authors: crate.authors,
      folder: dirname(crate.manifest_path),
    }));
}

function npmPackages(): Library[] {
  const lock = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8"));
  return Object.entries<{ version: string; license: string; dev?: boolean }>(lock.packages)
    .filter(([path, about]) => path && !about.dev)
    .map(([path, about]) => {
      const { author, main } = JSON.parse(readFileSync(join(root, path, "package.json"), "utf8"));
      return {
        title: `${path.split("node_modules/").at(-1)} ${about.version}`,
        licence: about.license,
        authors: typeof author === "string" ? [author] : [],
        folder: join(root, path),
        script: main && join(root, path, main),
      };
    });
}

function texts(library: Library): string[] {
  const found = readdirSync(library.folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|copyright|notice|unlicense)/i.test(entry.name))
    .map((entry) => readFileSync(join(library.folder, entry.name), "utf8").replaceAll("\r", "").trim());
  const authors = library.authors.join(", ") || "its authors";
  const notice = `Published by ${authors} under ${library.licence}, with no licence file of its own.`;
  return found.length ? found : [`${notice}\n${banner(library)}`.trim()];
}

/** The legal comment at the head of an npm package's script, which bundling drops. */
function banner({ script }: Library): string {
  return (script && /^\/\*!.*?\*\//s.exec(readFileSync(script, "utf8"))?.[0]) || "";
}

/** Each distinct text appears once, under the libraries that carry it. */
export function thirdPartyLicences(): string {
  const carriers = new Map<string, { text: string; names: string[] }>();
  for (const library of [...crates(), ...npmPackages()]) {
    for (const text of texts(library)) {
      const words = text.replace(/\s+/g, " ");
      const entry = carriers.get(words) ?? { text, names: [] };
      entry.names.push(`${library.title} (${library.licence})`);
      carriers.set(words, entry);
    }
  }
  const rule = "=".repeat(80);
  const sections = [...carriers.values()].map(({ text, names }) => `${rule}\n${names.join("\n")}\n${rule}\n\n${text}`);
  const lead = "Sai contains the Rust standard library (MIT OR Apache-2.0) and the libraries below.";
  return `${[lead, ...sections].join("\n\n")}\n`;
}
