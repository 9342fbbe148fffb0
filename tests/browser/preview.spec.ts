// Previews: the solution and a trial, in place of the learner's run.
import type { Locator, Page } from "@playwright/test";
import { seriousFindings } from "./axe";
import { goals, pane, predict } from "./course";
import { expect, test } from "./sai";
import * as w from "./workbench";

const bar = (page: Page): Locator => page.getByRole("region", { name: "미리 보기" });

async function append(page: Page, text: string): Promise<void> {
  await w.showTab(page, "편집기");
  await w.editor(page).press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
}

/** 9-3, where a query is on trial. */
async function previewTrial(page: Page): Promise<void> {
  await page.goto("./#/lesson/unfiltered-query/3");
  await predict(page);
  await append(page, "\n# 내 것");
  await w.press(goals(page).first(), "이 시험 보기");
  await expect(bar(page)).toContainText("시험");
}

async function previewSolution(page: Page): Promise<void> {
  await w.press(pane(page), "풀이");
  await w.press(pane(page), "풀이 재생");
  await expect(bar(page)).toContainText("풀이");
}

const WAYS_OUT: Record<string, (page: Page) => Promise<unknown>> = {
  "going back": (page) => w.press(page, "내 작업으로 돌아가기"),
  applying: (page) => w.press(page, "내 작업에 적용"),
  reloading: (page) => page.reload(),
  "visiting the map": async (page) => {
    await page.getByRole("link", { name: "레슨 지도", exact: true }).click();
    await page.goBack();
  },
  "another trial and back": async (page) => {
    await w.press(goals(page).last(), "이 시험 보기");
    await w.press(page, "내 작업으로 돌아가기");
  },
};

for (const [way, leave] of Object.entries(WAYS_OUT)) {
  test(`a trial shows the learner's own file, and what is typed there outlives ${way}`, async ({ page }) => {
    await previewTrial(page);
    expect(await w.editorText(page)).toMatch(/# 내 것$/);
    await append(page, ", 고침");
    await leave(page);
    await expect(bar(page)).toBeHidden();
    await expect(goals(page).first()).toBeVisible();
    expect(await w.editorText(page)).toMatch(/# 내 것, 고침$/);
  });
}

test("the trial that fails is the one shown, and leaving it returns to the file that was open", async ({ page }) => {
  await previewTrial(page);
  await expect(goals(page).first()).toContainText(/시험 \d+개 중 \d+번에서 실패/);
  await expect(bar(page)).toContainText("통과하지 못한 시험");
  await w.openFile(page, "trial.yaml");
  await expect(page.getByText("미리 보기의 파일입니다")).toBeVisible();
  await w.press(page, "내 작업으로 돌아가기");
  await expect(page.getByRole("tab", { name: "check.yaml" })).toHaveAttribute("aria-selected", "true");
});

test("text typed over the solution is kept beside the learner's own", async ({ page }) => {
  await page.goto("./#/lesson/rollback-keeps-template");
  await predict(page);
  await append(page, "# 내 것");
  await previewSolution(page);
  await expect(page.getByText("미리 보기의 파일입니다")).toBeVisible();
  await expect(w.editor(page)).toContainText("web:v2");
  await append(page, "# 풀이를 보고");
  await w.press(page, "내 작업으로 돌아가기");

  await expect(w.toast(page)).toContainText("web-copy.yaml");
  expect(await w.editorText(page)).toMatch(/web:v2.*# 풀이를 보고$/s);
  await w.openFile(page, "web.yaml");
  expect(await w.editorText(page)).toMatch(/web:v1.*# 내 것$/s);
});

test("a condition that is typed during its trial is the one that is graded", async ({ page }) => {
  await page.goto("./#/lesson/judge-by-stable-rs/2");
  await predict(page);
  await w.press(goals(page).first(), "이 시험 보기");
  await w.setEditorText(page, "rollout.status.phase == 'Paused'");
  await w.press(page, "조건 채점하기");
  await expect(bar(page)).toBeHidden();
  await expect(w.lastReason(page)).toContainText("저장");
  expect(await w.editorText(page)).toBe("rollout.status.phase == 'Paused'");
});

test("a preview answers commands that look, and takes nothing that would be lost with it", async ({ page }) => {
  await previewTrial(page);
  await expect(await w.run(page, "kubectl get rollouts")).toContainText("NAME");
  await w.run(page, "kubectl delete rollout web");
  await expect(w.toast(page)).toContainText("조회만 할 수 있습니다");
  await expect(w.prompt(page)).toHaveValue("kubectl delete rollout web");
  await w.showTab(page, "환경");
  await expect(page.getByRole("switch", { name: "롤아웃 컨트롤러" })).toBeDisabled();
  expect(await seriousFindings(page)).toEqual([]);
});

for (const viewport of [
  { width: 1366, height: 768 },
  { width: 911, height: 512 },
  { width: 390, height: 844 },
]) {
  test(`at ${viewport.width} px every tab says that it is a preview, and has the way out`, async ({ page }) => {
    await page.setViewportSize(viewport);
    await page.goto("./#/lesson/rollback-keeps-template");
    await predict(page);
    await previewSolution(page);
    for (const tab of ["편집기", "타임라인", "환경", "그림", "오브젝트", "비교"] as const) {
      await w.showTab(page, tab);
      await expect(bar(page)).toBeInViewport({ ratio: 1 });
      await expect(page.getByRole("button", { name: "끝까지", exact: true })).toBeInViewport({ ratio: 0.99 });
    }
    await w.press(bar(page), "내 작업으로 돌아가기");
    await expect(bar(page)).toBeHidden();
    await expect(page.getByRole("region", { name: "과제" })).toBeFocused();
  });
}
