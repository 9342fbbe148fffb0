// The browser half of `cargo xtask bench`, on the release site. A figure that misses its target fails.
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { followSolution, predict, runToEnd } from "../tests/browser/course";
import { openSimulator, recordings } from "../tests/browser/recordings";
import { expect, test } from "../tests/browser/sai";

const LEAST_SPEED_UP = 2_000;
const TWO_FRAMES_MS = 1000 / 30;
const HEAP_BYTES = 128_000_000;
const PRESSES = 60;
const FIRST_VISIT_MS = 1_500;
const RELOAD_MS = 400;
/** 50 Mbps. The server does not compress, which is the worst that a host can do. */
const NETWORK = { offline: false, latency: 10, downloadThroughput: 50e6 / 8, uploadThroughput: 50e6 / 8 };

test("the recordings", async ({ page }) => {
  await openSimulator(page);
  const texts = recordings.map((file) => readFileSync(file, "utf8"));
  const waits = texts.flatMap((text) => [...text.matchAll(/^- wait: (\d+)s$/gm)]);
  const realSeconds = waits.reduce((sum, wait) => sum + Number(wait[1]), 0);
  const ms = await page.evaluate((scenarios) => {
    const start = performance.now();
    if (!scenarios.every((scenario) => saiSimulator.play(scenario))) throw new Error("A recording was not read.");
    return performance.now() - start;
  }, texts);
  const speedUp = (realSeconds * 1000) / ms;
  console.log(
    `${texts.length} recordings: ${realSeconds} s of waits in ${ms.toFixed(0)} ms, ${speedUp.toFixed(0)} times`,
  );
  expect(speedUp).toBeGreaterThanOrEqual(LEAST_SPEED_UP);
});

/** The time from the start of navigation until the first lesson is in the page. */
async function startTime(page: Page, load: () => Promise<unknown>): Promise<number> {
  await load();
  await page.locator(".lesson-pane").waitFor();
  return page.evaluate(() => performance.getEntriesByName("lesson")[0]?.startTime ?? Number.NaN);
}

test("the start", async ({ browser, baseURL }) => {
  const visits: [number, number][] = [];
  while (visits.length < 5) {
    const page = await browser.newPage({ baseURL, serviceWorkers: "block" });
    const network = await page.context().newCDPSession(page);
    await network.send("Network.enable");
    await network.send("Network.emulateNetworkConditions", NETWORK);
    await page.addInitScript(() => {
      const mark = () => document.querySelector(".lesson-pane") && performance.mark("lesson");
      new MutationObserver(mark).observe(document, { childList: true, subtree: true });
    });
    const first = await startTime(page, () => page.goto("./#/lesson/no-controller/1"));
    await page.waitForTimeout(500);
    visits.push([first, await startTime(page, () => page.reload())]);
    await page.close();
  }
  const [first, again] = ([0, 1] as const).map((visit) => visits.map((times) => times[visit]).sort((a, b) => a - b)[2]);
  console.log(`start: first visit ${first?.toFixed(0)} ms, reload ${again?.toFixed(0)} ms`);
  expect.soft(first).toBeLessThanOrEqual(FIRST_VISIT_MS);
  expect.soft(again).toBeLessThanOrEqual(RELOAD_MS);
});

const position = async (page: Page): Promise<number> =>
  Number(await page.getByRole("slider", { name: "되감기" }).inputValue());

/** The 95th percentile of the time from a press, made just after one frame, to the end of the next frame's paint. */
async function paintTime(page: Page, name: string, presses: number): Promise<number> {
  const button = page.getByRole("region", { name: "시간", exact: true }).getByRole("button", { name, exact: true });
  const times = await button.evaluate(async (target: HTMLElement, count) => {
    const found: number[] = [];
    while (found.length < count) {
      await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
      const start = performance.now();
      target.click();
      await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
      found.push(performance.now() - start);
    }
    return found;
  }, presses);
  return times.sort((a, b) => a - b)[Math.ceil(times.length * 0.95) - 1] ?? Number.NaN;
}

async function measure(page: Page, label: string): Promise<void> {
  const end = await position(page);
  const presses = Math.min(PRESSES, end);
  const rewind = await paintTime(page, "한 번 되감기", presses);
  expect(await position(page), "every press took one step back").toBe(end - presses);
  const step = await paintTime(page, "조정 한 번", presses);
  const heap = await page.evaluate(() => saiSimulator.memory.buffer.byteLength);
  console.log(
    `${label}, ${end} steps in: step ${step.toFixed(1)} ms, rewind ${rewind.toFixed(1)} ms, heap ${(heap / 1e6).toFixed(0)} MB`,
  );
  expect.soft(Math.max(step, rewind)).toBeLessThanOrEqual(TWO_FRAMES_MS);
  expect.soft(heap).toBeLessThan(HEAP_BYTES);
}

test("the largest lesson", async ({ page }) => {
  await page.goto("./#/lesson/incident-rollout/1");
  await predict(page);
  await followSolution(page);
  await measure(page, "incident-rollout");
});

test("the one lesson whose run never ends, 10,000 steps in", async ({ page }) => {
  await page.goto("./#/lesson/rollback-loop/4");
  await predict(page);
  while ((await position(page)) < 10_000) await runToEnd(page, "sleep 3000");
  await measure(page, "rollback-loop");
});
