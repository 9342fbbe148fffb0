// The longest runs in the page: their memory, and the longest that they keep the page from answering.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { currentGoal, predict } from "../tests/browser/course";
import { expect, test } from "../tests/browser/sai";
import { arriveWith, untilStored } from "../tests/browser/saved";
import { clock, press, run } from "../tests/browser/workbench";
import { root } from "../web/tools/files";

const LESSON = "./#/lesson/rollback-loop/4";
const MOST_STEPS = 100_000;
const HEAP_BYTES = 256_000_000;
const LONGEST_TASK_MS = 200;
const PATIENCE = { timeout: 500_000 };

declare global {
  var longestTask: number;
}

test.beforeEach(async ({ page }) => {
  await page.addInitScript(() => {
    globalThis.longestTask = 0;
    new PerformanceObserver((tasks) => {
      globalThis.longestTask = Math.max(globalThis.longestTask, ...tasks.getEntries().map((task) => task.duration));
    }).observe({ type: "longtask" });
  });
});

const transport = (page: Page) => page.getByRole("region", { name: "시간", exact: true });
const position = async (page: Page): Promise<number> =>
  Number(await page.getByRole("slider", { name: "되감기" }).inputValue());

/** Reports, and holds, what has happened since the last report. */
async function report(page: Page, label: string): Promise<void> {
  await page.waitForTimeout(1000);
  const [longest, heap] = await page.evaluate(() => {
    const figures = [globalThis.longestTask, saiSimulator.memory.buffer.byteLength] as const;
    globalThis.longestTask = 0;
    return figures;
  });
  console.log(`${label}: longest task ${longest.toFixed(0)} ms, heap ${(heap / 1e6).toFixed(0)} MB`);
  expect.soft(longest, label).toBeLessThanOrEqual(LONGEST_TASK_MS);
  expect.soft(heap, label).toBeLessThanOrEqual(HEAP_BYTES);
}

async function untilReopened(page: Page): Promise<void> {
  await expect(clock(page)).toBeVisible(PATIENCE);
  await expect(currentGoal(page).filter({ hasText: "채점 중" })).toHaveCount(0, PATIENCE);
}

async function rewindAndStep(page: Page): Promise<void> {
  await press(transport(page), "한 번 되감기");
  await press(transport(page), "조정 한 번");
}

test("a run to the bound, and its reopening", async ({ page }) => {
  await page.goto(LESSON);
  await predict(page);
  await report(page, "opening the lesson");
  await run(page, "sleep 700000");
  while ((await position(page)) < MOST_STEPS - 100) {
    await press(page, "끝날 때까지 시간 보내기");
    await expect(transport(page)).toHaveAttribute("data-running", "false", PATIENCE);
  }
  await untilStored(page, "sleep 700000");
  const end = await position(page);
  await report(page, `playing ${end} steps`);
  await page.reload();
  await untilReopened(page);
  expect(await position(page)).toBe(end);
  await rewindAndStep(page);
  await report(page, "reopening them");
});

test("twelve branches of 23,500 steps", async ({ page }) => {
  const text = readFileSync(join(root, "lessons/tests/saved/fixtures/twelve-branches-1.json"), "utf8");
  await arriveWith(page, { "sai:work:lesson/rollback-loop/end": text }, LESSON);
  await untilReopened(page);
  expect(await position(page)).toBeGreaterThan(10_000);
  await rewindAndStep(page);
  await report(page, "reopening twelve branches");
});
