// The recordings of the real controllers, and the page's own simulator to play them on.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { root } from "../../web/tools/files";

declare global {
  var saiSimulator: { play(scenario: string): string | undefined; memory: WebAssembly.Memory };
}

const folder = join(root, "tests/recordings");

export const recordings: string[] = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".yaml"))
  .map((name) => join(folder, name));

export async function openSimulator(page: Page): Promise<void> {
  await page.goto("./#/sandbox");
  await page.waitForFunction(() => "saiSimulator" in globalThis);
}
