// Branches: their drafts and names, removing one, and what makes none.
import type { Locator, Page } from "@playwright/test";
import { seriousFindings } from "./axe";
import { expect, test } from "./sai";
import * as w from "./workbench";

const picker = (page: Page): Locator => page.getByRole("combobox", { name: "분기", exact: true });
const slider = (page: Page): Locator => page.getByRole("slider", { name: "되감기" });

/** Drags the slider's thumb from its end to a share of its length. */
async function dragBack(page: Page, share: number): Promise<void> {
  const { x, y, width, height } = (await slider(page).boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  await page.mouse.move(x + width - 8, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width * share, y + height / 2, { steps: 12 });
  await page.mouse.up();
  await expect(page.getByText("되감은 시점입니다")).toBeVisible();
}

/** Branch 1 has v2 aborted. Branch 2, which is open, was scaled on the way there. */
async function twoBranches(page: Page): Promise<void> {
  await w.releaseBadImage(page);
  await w.settle(page);
  await dragBack(page, 0.8);
  await w.run(page, "kubectl scale rollout web --replicas=4");
  await expect(picker(page).getByRole("option")).toHaveCount(2);
}

test.beforeEach(({ page }) => w.openSandbox(page));

test("text that was not applied stays on its branch, also through a reload", async ({ page }) => {
  await twoBranches(page);
  await w.replaceInEditor(page, "replicas: 5", "replicas: 9");
  await picker(page).selectOption({ index: 0 });
  await w.run(page, "kubectl get pods");
  await expect(w.editor(page)).toContainText("replicas: 5");
  await page.reload();
  await expect(w.editor(page)).toContainText("replicas: 5");
  await picker(page).selectOption({ index: 1 });
  await expect(w.editor(page)).toContainText("replicas: 9");
});

test("while rewound, commands that only look print and make no branch", async ({ page }) => {
  await w.releaseBadImage(page);
  await w.settle(page);
  await w.run(page, "clear");
  await dragBack(page, 0.8);
  await w.replaceInEditor(page, "replicas: 5", "replicas: 9");
  await expect(await w.run(page, "help")).toContainText("kubectl apply");
  await expect(await w.run(page, "kubectl get rollout web")).toContainText(/기록에 남지 않음\s*NAME/);
  await expect(await w.run(page, "kubectl gte")).toContainText("get");
  await expect(picker(page)).toBeHidden();
  await w.prompt(page).press("ArrowUp");
  await expect(w.prompt(page)).toHaveValue("kubectl gte");

  await expect(await w.run(page, "kubectl apply -f web.yaml")).toContainText("web configured");
  await expect(picker(page)).toBeVisible();
});

test("a branch is named, removed by one double click, and brought back", async ({ page }) => {
  await twoBranches(page);
  await dragBack(page, 0.9);
  await w.run(page, "kubectl scale rollout web --replicas=3");
  await w.press(page, "분기 관리");
  await page.getByLabel("분기 2 이름").pressSequentially("넷으로 줄임");
  await page.getByRole("button", { name: "분기 2 지우기" }).dblclick();
  await expect(page.getByRole("list", { name: "분기 목록" }).getByRole("listitem")).toHaveCount(2);
  await expect(page.getByLabel("분기 2 이름")).toHaveValue("");
  await expect(page.getByRole("region", { name: "지운 분기" })).toContainText("넷으로 줄임");
  expect(await seriousFindings(page)).toEqual([]);

  await w.press(page, "되살리기");
  await w.press(page, "닫기");
  await page.reload();
  await expect(picker(page).getByRole("option")).toHaveText(["분기 1", "분기 2 · 넷으로 줄임", /^분기 3 .*scale/]);
});

test("what would have happened without an action is one press away", async ({ page }) => {
  await w.replaceInEditor(page, "web:v1", "web:v3");
  await w.apply(page);
  await w.nextChangeUntil(page, /10분/);
  const before = await slider(page).inputValue();
  await w.run(page, "kubectl argo rollouts abort web");
  await w.settle(page);
  await expect(w.gapCell(page, "요청을 받는 버전")).not.toContainText("v3");

  await slider(page).fill(before);
  await w.press(page, "아무것도 하지 않았다면?");
  await expect(page.getByText("더 바뀔 것 없음")).toBeVisible();
  await expect(w.gapCell(page, "요청을 받는 버전")).not.toContainText("v1");
  await expect(picker(page).getByRole("option")).toHaveText(["분기 1", /아무것도 하지 않음$/]);
});

test("after a rewind the clock plays on through a pause, and then hurries to its end", async ({ page }) => {
  await w.replaceInEditor(page, "web:v1", "web:v3");
  await w.apply(page);
  await w.nextChangeUntil(page, /10분/);
  const paused = await slider(page).inputValue();
  await w.settle(page);
  await slider(page).fill(paused);
  const start = await w.clock(page).innerText();

  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await w.press(page, "재생");
  await page.clock.runFor(2_000);
  await expect(w.clock(page)).not.toHaveText(start);
  await expect(w.clock(page)).toHaveText(/^0\d:/);
  await page.clock.runFor(2_000);
  await expect(page.getByText("빨리 넘기는 중")).toBeVisible();
  await page.clock.runFor(2_000);
  await expect(w.clock(page)).toHaveText(/^1\d:/);
  await expect(picker(page)).toBeHidden();
});
