// Why time stands still: a dead end, a goal that needs time, a question, a bound.
import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { seriousFindings } from "./axe";
import { currentGoal, followSolution, goals, pane, predict, predictionResult, settleFully, stageEnd } from "./course";
import { expect, test } from "./sai";
import { arriveWith } from "./saved";
import * as w from "./workbench";

const ROLLBACK = "./#/lesson/rollback-keeps-template";
const outlook = (page: Page): Locator => page.locator(".outlook");

for (const viewport of [
  { width: 1366, height: 768 },
  { width: 390, height: 844 },
]) {
  test(`at ${viewport.width} px a dead end is named at once, and one button leads out of it`, async ({ page }) => {
    await page.setViewportSize(viewport);
    await page.goto(ROLLBACK);
    await predict(page);
    await w.releaseBadImage(page);
    await w.settle(page);
    await w.run(page, "kubectl argo rollouts promote web --full");
    await w.settle(page);
    await expect(currentGoal(page)).toContainText("이대로는 목표를 이룰 수 없습니다");
    await expect(page.locator(".lesson-dead-end")).toBeAttached();
    expect(await seriousFindings(page)).toEqual([]);

    const back = page.locator(".goal-pane").getByRole("button", { name: "그 전으로 되감기" });
    await expect(back).toBeInViewport({ ratio: 1 });
    await back.dblclick();
    await expect(currentGoal(page)).toContainText("목표");
    await expect(back).toBeHidden();
    await settleFully(page);
    await expect(currentGoal(page)).toContainText("완료");
    await page.getByRole("combobox", { name: "분기", exact: true }).selectOption({ index: 0 });
    await expect(currentGoal(page)).toContainText("막다른 길");
  });
}

test("playing stops at a dead end", async ({ page }) => {
  await page.goto(ROLLBACK);
  await predict(page);
  await w.press(page, "재생");
  await w.showTab(page, "환경");
  await page.getByLabel("web:v2 오류율").fill("1");
  await page.keyboard.press("Enter");
  await expect(outlook(page)).toHaveText("막다른 길");
  await expect(page.getByRole("button", { name: "재생", exact: true })).toBeVisible();
});

test("a run from before its stage was revised is not graded, and a fresh start is", async ({ page }) => {
  const stored = JSON.parse(readFileSync("lessons/tests/saved/fixtures/release-1/course.storage.json", "utf8"));
  await arriveWith(page, stored, "./#/lesson/small-sample/3");
  await expect(currentGoal(page)).toContainText("채점 안 함");
  await expect(goals(page)).toHaveCount(0);
  await expect(pane(page)).toContainText("실습이 바뀌기 전에 마친 기록입니다");

  await w.press(page, "새로 시작");
  await expect(currentGoal(page)).toContainText("목표");
  await followSolution(page);
  await expect(currentGoal(page)).toContainText("완료");
  await expect(pane(page)).not.toContainText("개정 전");
});

test("a lesson's word on a detour comes with the command", async ({ page }) => {
  await page.goto("./#/lesson/synced-but-degraded/1");
  await predict(page);
  await w.releaseBadImage(page);
  await expect(currentGoal(page)).toContainText(/살펴볼 곳.*(Git|저장소)/);
});

test("완료 stands beside ticked goals only, whatever is done afterwards", async ({ page }) => {
  await page.goto(ROLLBACK);
  await predict(page);
  await w.releaseBadImage(page);
  await settleFully(page);
  await w.run(page, "kubectl delete rollout web");
  await settleFully(page);
  await expect(currentGoal(page)).toContainText("완료");
  await expect(goals(page).getByRole("img", { name: "아직" })).toHaveCount(0);
});

test("끝까지 goes on for a goal that needs only time", async ({ page }) => {
  await page.goto("./#/lesson/synced-but-degraded/2");
  await predict(page);
  await pane(page).getByRole("button", { name: "argocd app sync" }).click();
  await w.settle(page);
  await expect(stageEnd(page)).toBeVisible();
});

test("재생 takes seconds over five minutes in which nothing happens", async ({ page }) => {
  await page.goto("./#/lesson/synced-but-degraded/2");
  await predict(page);
  await pane(page).getByRole("button", { name: "argocd app sync" }).click();
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await w.press(page, "재생");
  await page.clock.runFor(12_000);
  await expect(stageEnd(page)).toBeVisible();
  // The goal was met by the clock alone, and is not announced again with each second.
  await w.press(page, "재생");
  await page.clock.runFor(1_000);
  await expect(page.getByRole("button", { name: "멈춤", exact: true })).toBeVisible();
});

test("a command whose output the lesson asks for counts while rewound too", async ({ page }) => {
  await page.goto("./#/lesson/who-objects");
  await predict(page);
  await w.run(page, "help");
  await w.press(page, "한 번 되감기");
  await pane(page).getByRole("button", { name: "kubectl apply -f web.yaml" }).click();
  await expect(predictionResult(page)).toBeVisible();
});

test("time stops for a question, and says so", async ({ page }) => {
  await w.openSandbox(page);
  await w.openFile(page, "check.yaml");
  await w.setEditorText(page, (await w.editorText(page)).replace(/query: \|.*/s, "query: orders_failed\n"));
  await w.apply(page);
  await w.openFile(page, "web.yaml");
  await w.releaseBadImage(page);
  await page.getByLabel("재생 속도").selectOption("×60");
  await w.press(page, "재생");
  await expect(outlook(page)).toHaveText("답을 기다림");
  await w.settle(page);
  await expect(outlook(page)).toHaveText("답을 기다림");
  await expect(w.toast(page)).toContainText("답을 기다리고 있습니다");
});

test("a pause of two days stops at the bound of one, which is named", async ({ page }) => {
  await w.openSandbox(page);
  await w.setEditorText(page, (await w.editorText(page)).replace("10m", "48h").replace("web:v1", "web:v3"));
  await w.apply(page);
  await w.settle(page);
  await expect(outlook(page)).toHaveText("하루 한도에서 멈춤");
  await expect(w.toast(page)).toContainText("Rollout/web");
  await expect(w.clock(page)).toHaveText("24:01:00");
});
