import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../web/tools/files";
import { openSimulator, recordings } from "./recordings";
import { expect, test } from "./sai";

const program = process.env.SAI_PROGRAM ?? join(root, "target/debug/sai");

test("native and wasm runs of every recording are identical", async ({ page }) => {
  test.slow();
  await openSimulator(page);
  expect(recordings.length).toBeGreaterThan(200);
  for (const file of recordings) {
    const native = spawnSync(program, ["run", "--json", file], { encoding: "utf8", maxBuffer: 2 ** 26 });
    expect(native.status, `${file}: ${native.error ?? native.stderr}`).toBe(0);
    const wasm = await page.evaluate((text) => saiSimulator.play(text), readFileSync(file, "utf8"));
    expect(wasm, file).toBe(native.stdout.trimEnd());
  }
});
