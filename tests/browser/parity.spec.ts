import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { root } from "../../web/tools/files";
import { openSimulator, recordings } from "./recordings";
import { expect, test } from "./sai";

const program = process.env.SAI_PROGRAM ?? join(root, "target/quick/sai");

/** What both builds print for a scenario file. */
async function playOnBoth(page: Page, file: string): Promise<string | undefined> {
  const native = spawnSync(program, ["run", "--json", file], { encoding: "utf8", maxBuffer: 2 ** 26 });
  expect(native.status, `${file}: ${native.error ?? native.stderr}`).toBe(0);
  const wasm = await page.evaluate((text) => saiSimulator.play(text), readFileSync(file, "utf8"));
  expect(wasm, file).toBe(native.stdout.trimEnd());
  return wasm;
}

test("native and wasm runs of every recording are identical", async ({ page }) => {
  test.slow();
  await openSimulator(page);
  expect(recordings.length).toBeGreaterThan(200);
  for (const file of recordings) await playOnBoth(page, file);
});

// At every level of the recursion, an expression and a script nest about as deep as they may.
const deep = `{{=${"(1 + ".repeat(30)}1${")".repeat(30)}}}`;
const script = `${"if true; then ".repeat(20)}echo ${deep}${"; fi".repeat(20)}`;
const again = {
  name: "again",
  template: "main",
  withItems: [1],
  when: `${"(".repeat(60)}${deep} > 0${")".repeat(60)}`,
};
const leaf = { name: "leaf", template: "leaf" };

for (const [kind, main] of Object.entries({
  steps: { steps: [[leaf, again]] },
  dag: { dag: { tasks: [leaf, again] } },
})) {
  test(`the deepest recursion of ${kind} fits the browser's stack`, async ({ page }, info) => {
    const templates = [
      { name: "main", retryStrategy: { limit: 0 }, ...main },
      { name: "leaf", container: { image: "alpine:3", command: ["sh", "-c", script] } },
    ];
    const workflow = { apiVersion: "argoproj.io/v1alpha1", kind: "Workflow", metadata: { name: "deep" } };
    const files = { "deep.yaml": JSON.stringify({ ...workflow, spec: { entrypoint: "main", templates } }) };
    const steps = [{ run: "kubectl apply -f deep.yaml" }, { wait: "10s" }, { run: "argo get deep" }, { expect: {} }];
    const file = info.outputPath("deep.yaml");
    writeFileSync(file, JSON.stringify({ scenario: 1, files, steps }));
    await openSimulator(page);
    expect(await playOnBoth(page, file)).toContain("Maximum recursion depth exceeded");
  });
}
