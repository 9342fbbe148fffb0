// The teacher's own pack and its route, as a teacher works them.
import type { Locator, Page } from "@playwright/test";
import { expect } from "./sai";
import { press } from "./workbench";

export const checks = (page: Page): Locator => page.locator(".author-checks");
export const routeItems = (page: Page): Locator =>
  page.getByRole("group", { name: "시간표의 항목" }).getByRole("group");

export async function addToRoute(page: Page, ...labels: string[]): Promise<void> {
  for (const label of labels) {
    const count = await routeItems(page).count();
    await page.getByLabel("항목 더하기").selectOption({ label });
    await expect(routeItems(page)).toHaveCount(count + 1);
  }
}

export async function passChecks(page: Page): Promise<void> {
  await press(page, "검사하기");
  await expect(checks(page)).toContainText("검사를 통과했습니다", { timeout: 90_000 });
}

export async function saveDownload(page: Page, path: string, start: () => Promise<void>): Promise<void> {
  const download = page.waitForEvent("download");
  await start();
  await (await download).saveAs(path);
}

/** Answers the open problem with a number, or with the choice that says `answer`. */
export async function answerProblem(page: Page, answer: string): Promise<void> {
  const heading = page.locator(".drills h2").first();
  const before = await heading.innerText();
  if (/^\d+$/.test(answer)) {
    await page.getByRole("spinbutton").pressSequentially(answer);
    await press(page, "확인");
  } else {
    await press(page, answer);
  }
  await expect(heading).not.toHaveText(before);
}
