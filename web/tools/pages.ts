// Fills index.html in twice: as a static site, and as one file.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { serviceWorker } from "./bundle";
import { type Files, root, sha256 } from "./files";

export interface Parts {
  script: Buffer;
  styles: Buffer;
  /** Compressed with xz. */
  wasm: Buffer;
}

const icon = readFileSync(join(root, "public/icon.svg"));

/** CodeMirror writes style elements and the pictures use style attributes, hence the inline styles. */
function policy(own: string, scripts: string): string {
  const rules = [
    "default-src 'none'",
    `script-src ${scripts} 'wasm-unsafe-eval'`,
    `style-src ${own} 'unsafe-inline'`,
    `img-src ${own} data:`,
    ...(own ? ["connect-src", "manifest-src", "worker-src"].map((rule) => `${rule} ${own}`) : []),
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<meta http-equiv="Content-Security-Policy" content="${rules.join("; ")}" />`;
}

function page(slots: { policy: string[]; head: string[]; body: string[] }): Buffer {
  const template = readFileSync(join(root, "index.html"), "utf8");
  const fill = (_: string, slot: keyof typeof slots) => slots[slot].join("\n    ");
  return Buffer.from(template.replace(/<!-- (policy|head|body) -->/g, fill));
}

/** Names carry a hash of the content, so no cache can pair one release's page with another's wasm. */
export function staticSite(parts: Parts): Files {
  const named = (content: Buffer, ending: string) => `assets/sai-${sha256(content).slice(0, 12)}.${ending}`;
  const [script, styles] = [named(parts.script, "js"), named(parts.styles, "css")];
  const wasm = named(parts.wasm, "wasm.xz");
  const release = {
    "index.html": page({
      policy: [policy("'self'", "'self'")],
      head: [
        '<link rel="icon" href="icon.svg" />',
        '<link rel="manifest" href="manifest.webmanifest" />',
        `<link rel="stylesheet" href="${styles}" />`,
        `<meta name="sai-wasm" content="${wasm}" data-bytes="${parts.wasm.length}" />`,
        `<link rel="preload" href="${wasm}" as="fetch" crossorigin />`,
      ],
      body: [`<script src="${script}"></script>`],
    }),
    "icon.svg": icon,
    "manifest.webmanifest": readFileSync(join(root, "public/manifest.webmanifest")),
    [script]: parts.script,
    [styles]: parts.styles,
    [wasm]: parts.wasm,
  };
  return { ...release, "sw.js": serviceWorker(release) };
}

/** The file travels alone, so it carries the licences too. */
export function singleFile(parts: Parts, licences: string): Buffer {
  const script = parts.script.toString();
  // esbuild escapes "</script"; only this pair could still keep the parser from seeing the end tag.
  if (script.includes("<!--") && /<script/i.test(script)) throw new Error("The script cannot be inlined");
  return page({
    policy: [policy("", `'sha256-${sha256(script, "base64")}'`)],
    head: [
      `<link rel="icon" href="data:image/svg+xml;base64,${icon.toString("base64")}" />`,
      `<style>${parts.styles}</style>`,
    ],
    body: [
      // A teacher's pack goes here: see lessons/src/pack/class_file.rs.
      '<script id="class" type="text/plain"></script>',
      `<script id="wasm" type="text/plain">${parts.wasm.toString("base64")}</script>`,
      `<template id="licences">${licences.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</template>`,
      // Last, so that the whole file has been read when the script copies it.
      `<script>${script}</script>`,
    ],
  });
}
