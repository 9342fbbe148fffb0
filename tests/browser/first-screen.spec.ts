// What a newcomer sees: few controls, one blue button, and the evidence and the way on without scrolling.
import type { Locator, Page } from "@playwright/test";
import { seriousFindings } from "./axe";
import { followSolution, pane, predict, predictionResult, stageEnd } from "./course";
import { expect, test } from "./sai";
import * as w from "./workbench";

const FIRST = "./#/lesson/no-controller/1";
const button = (page: Page, name: string): Locator => page.getByRole("button", { name, exact: true });
const blue = (page: Page): Locator => page.locator(":is(.transport, .apply-bar) .primary:visible");
const spareTools = (page: Page): Locator[] => [
  button(page, "조정 한 번"),
  button(page, "새 파일"),
  page.getByRole("slider", { name: "되감기" }),
  page.getByRole("tab", { name: "비교", exact: true }),
];

test("the first screen says what Argo is for, and one button brings in what it holds back", async ({ page }) => {
  await page.goto("./");
  await expect(page.getByRole("complementary", { name: "소개" })).toContainText(/^Argo는.*장애/);
  await expect(page.locator(".lesson-choice").last()).toBeInViewport({ ratio: 0.99 });
  for (const tool of [...spareTools(page), button(page, "다음 변화")]) await expect(tool).toBeHidden();
  expect(await seriousFindings(page)).toEqual([]);
  await w.press(page, "모든 도구 보기");
  for (const tool of spareTools(page)) await expect(tool).toBeVisible();
});

test("the sandbox has every control", async ({ page }) => {
  await page.goto(FIRST);
  await page.getByRole("link", { name: "샌드박스", exact: true }).click();
  for (const tool of spareTools(page)) await expect(tool).toBeVisible();
  await expect(button(page, "모든 도구 보기")).toBeHidden();
  await expect(page.getByRole("complementary", { name: "소개" })).toBeHidden();
});

for (const stage of ["no-controller/1", "no-controller/2", "failure-limit/1"]) {
  test(`in ${stage} the one blue button is the first that the task names`, async ({ page }) => {
    await page.goto(`./#/lesson/${stage}`);
    await expect(pane(page)).toBeVisible();
    await expect(blue(page)).toHaveCount(0);
    await predict(page);
    const task = await page.locator(".lesson-task .prose").first().innerText();
    await expect(blue(page)).toHaveText([/‘(적용|다음 변화|끝까지|재생|조정 한 번)’/.exec(task)?.[1] ?? "다음 변화"]);
  });
}

test("a term is not explained before the prediction", async ({ page }) => {
  await page.goto(FIRST);
  await pane(page).locator("a[data-term]").first().click();
  await expect(w.toast(page)).toContainText("예측에 답한 뒤에");
  await expect(page.getByRole("complementary", { name: "용어 풀이" })).toHaveCount(0);
});

test("at a verdict the measurements, the result and the way on are all in view", async ({ page }) => {
  await page.goto("./#/lesson/failure-limit/1");
  await predict(page);
  await w.showTab(page, "오브젝트");
  await followSolution(page);
  await expect(page.locator("details[data-panel=analysis]")).toBeInViewport({ ratio: 0.7 });
  await expect(predictionResult(page).getByRole("heading")).toBeInViewport();
  await expect(stageEnd(page).getByRole("link", { name: "다음 실습" })).toBeInViewport({ ratio: 0.99 });
});
