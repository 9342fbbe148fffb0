// What the simulator does not know, it asks.
import type { Locator, Page } from "@playwright/test";
import { expect, test } from "./sai";
import * as w from "./workbench";

const questions = (page: Page): Locator => page.getByRole("region", { name: "시뮬레이터의 질문" });
const notices = (page: Page): Locator => page.getByRole("log", { name: "시뮬레이터의 안내" });
const reply = (page: Page): Locator => questions(page).getByLabel("질문에 대한 응답");

/** Releases `web:v2` with the analysis' provider replaced, and plays until it asks. */
async function releaseWith(page: Page, provider: string): Promise<void> {
  await w.openSandbox(page);
  await w.openFile(page, "check.yaml");
  await w.setEditorText(page, (await w.editorText(page)).replace(/provider:.*/s, `provider: ${provider}\n`));
  await w.apply(page);
  await w.openFile(page, "web.yaml");
  await w.releaseBadImage(page);
  await w.settle(page);
}

const UNKNOWN_METRIC = "{prometheus: {address: 'http://prometheus:9090', query: orders_failed}}";

test("a query for a metric that the world lacks holds the release until it is answered", async ({ page }) => {
  await releaseWith(page, UNKNOWN_METRIC);
  await expect(questions(page)).toContainText("orders_failed");
  await expect(questions(page).getByRole("button", { name: /닫기/ })).toHaveCount(0);
  await w.press(questions(page), "답하기");
  await expect(questions(page).getByRole("alert")).toContainText("[0.01]");
  await reply(page).fill("high");
  await reply(page).press("Enter");
  await expect(questions(page)).toContainText("정해 둔 응답을 쓸 수 없습니다");
  await reply(page).fill("[0.3]");
  await reply(page).press("Enter");
  await expect(questions(page)).toBeHidden();
  await w.settle(page);
  await expect(await w.run(page, "kubectl argo rollouts list rollouts")).toContainText("Degraded");
  await expect(notices(page)).toContainText("정해 둔 응답으로 판정했습니다");
  await expect(page.locator("body")).not.toContainText(/가정:? 가정/);
});

test("an answer is kept in the world panel, and removing it brings the question back", async ({ page }) => {
  await releaseWith(page, "{plugin: {acme/metrics: {query: errors}}}");
  await w.press(questions(page), "성공");
  await expect(questions(page)).toBeHidden();
  await w.showTab(page, "환경");
  const kept = page.locator(".scripts li");
  await expect(kept).toContainText("Successful");
  await w.press(kept, "지우기");
  await w.settle(page);
  await expect(questions(page)).toContainText("plugin");
  await w.run(page, "kubectl argo rollouts abort web");
  await w.settle(page);
  await expect(questions(page)).toBeHidden();
});

test("on a phone a question and its form are in view on every tab", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await releaseWith(page, UNKNOWN_METRIC);
  for (const tab of ["편집기", "환경", "그림"] as const) {
    await w.showTab(page, tab);
    await expect(reply(page)).toBeInViewport({ ratio: 1 });
  }
});

test("an image of the world that is nearly a pod's is pointed out, and can be renamed", async ({ page }) => {
  await w.openSandbox(page);
  await w.replaceInEditor(page, "web:v1", "registry/web:v2");
  await w.apply(page);
  await w.nextChangeUntil(page, /01:02/);
  await expect(notices(page)).toContainText("혹시 registry/web:v2 아닌가요?");
  await w.press(notices(page).getByRole("listitem").filter({ hasText: "registry/web:v2" }), "이름 고치기");
  await w.settle(page);
  await expect(await w.run(page, "kubectl argo rollouts list rollouts")).toContainText("Degraded");
});

test("the world's keys never reach the screen", async ({ page }) => {
  await w.openSandbox(page);
  await w.showTab(page, "환경");
  const rate = page.getByRole("textbox", { name: "초당 요청" });
  await rate.fill("많이");
  await rate.press("Enter");
  await expect(w.toast(page)).toContainText("입력한 값(많이)");
  await rate.fill("7");
  await rate.press("Enter");
  await expect(w.lastReason(page)).toContainText("초당 요청 7건");
  await expect(page.locator("body")).not.toContainText("requestsPerSecond");
});
