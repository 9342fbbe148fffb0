// Double clicks, the keyboard's focus, and what a press must bring into view.
import { goals, pane, predict, stageEnd } from "./course";
import { expect, test } from "./sai";
import { openDialog } from "./saved";
import * as w from "./workbench";

const PHONE = { width: 390, height: 844 };

test("the second click on a prediction presses nothing, wherever the task appears", async ({ page }) => {
  await page.goto("./#/lesson/no-controller/1");
  const choice = page.getByRole("region", { name: "예측", exact: true }).getByRole("button").first();
  await choice.hover();
  await page.mouse.down();
  await page.mouse.up();
  // The pointer has not moved in a real double click. Here it is taken to the worst place that could come under it.
  await pane(page).getByRole("button", { name: "kubectl apply -f web.yaml" }).hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(goals(page).getByRole("img", { name: "이룸" })).toHaveCount(0);
  await expect(page.getByRole("region", { name: "과제" })).toBeFocused();
});

test("a double click deletes one file and restarts once, but steps twice and selects a word", async ({ page }) => {
  await w.openSandbox(page);
  await w.editor(page).getByText("replicas", { exact: true }).dblclick({ delay: 30 });
  await page.keyboard.insertText("mine");
  await expect(w.editor(page)).toContainText("mine: 5");

  await page.getByRole("button", { name: "새로 시작" }).dblclick({ delay: 30 });
  await w.press(w.toast(page), "되돌리기");
  await expect(w.editor(page)).toContainText("mine: 5");

  await page.getByRole("button", { name: "파일 지우기" }).dblclick({ delay: 30 });
  await expect(page.getByRole("tablist", { name: "파일" }).getByRole("tab")).toHaveText(["check.yaml"]);

  const slider = page.getByRole("slider", { name: "되감기" });
  const end = Number(await slider.inputValue());
  await page.getByRole("button", { name: "한 번 되감기" }).dblclick({ delay: 30 });
  await expect(slider).toHaveValue(String(end - 2));
});

test("the next stage's prediction is a few Tabs away", async ({ page }) => {
  await page.goto("./#/lesson/no-controller/1");
  await predict(page);
  for (const file of ["web", "hello"]) await w.press(pane(page), `kubectl apply -f ${file}.yaml 실행`);
  await stageEnd(page).getByRole("link", { name: "다음 실습" }).press("Enter");
  await expect(pane(page).getByRole("heading", { level: 2 })).toBeFocused();
  const choice = page.locator(".lesson-choice:focus");
  for (let presses = 0; presses < 8 && !(await choice.count()); presses++) await page.keyboard.press("Tab");
  await expect(choice).toBeVisible();
});

test("the arrow keys go from file to file", async ({ page }) => {
  await w.openSandbox(page);
  await page.getByRole("tab", { name: "web.yaml" }).press("ArrowLeft");
  await expect(w.editor(page)).toContainText("kind: AnalysisTemplate");
  await page.keyboard.press("ArrowRight");
  await expect(w.editor(page)).toContainText("kind: Rollout");
});

test("on a phone a lesson's command shows its output", async ({ page }) => {
  await page.setViewportSize(PHONE);
  await page.goto("./#/lesson/no-controller/1");
  await predict(page);
  await pane(page).getByRole("button", { name: "kubectl apply -f web.yaml" }).click();
  await expect(pane(page).getByText("rollout.argoproj.io/web created")).toBeInViewport({ ratio: 0.99 });
});

test("on a phone the button that mends a problem is in view", async ({ page }) => {
  await page.setViewportSize(PHONE);
  await w.openSandbox(page);
  await w.replaceInEditor(page, "replicas", "replica");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "고치기: replicas" })).toBeInViewport({ ratio: 0.99 });
});

test("a term's card opens under its paragraph, and does not cover the question", async ({ page }) => {
  await page.goto("./#/lesson/no-controller/1");
  await predict(page);
  const card = page.getByRole("complementary", { name: "용어 풀이" });
  const links = pane(page).locator(".prose").first().locator("> p a[data-term]");
  for (const link of [links.first(), links.last()]) {
    await link.click();
    await expect(card).toHaveCount(1);
    await expect(card).toBeInViewport({ ratio: 0.99 });
    const [ours, question] = [await card.boundingBox(), await page.locator(".lesson-question").boundingBox()];
    expect((ours?.y ?? Infinity) + (ours?.height ?? 0)).toBeLessThan(question?.y ?? 0);
    await page.keyboard.press("Escape");
    await expect(link).toBeFocused();
  }
  await expect(card).toHaveCount(0);
});

test("복사 copies on plain HTTP", async ({ page, siteUrl }) => {
  await page.goto(`${siteUrl.replace("127.0.0.1", "classroom.test")}#/sandbox`);
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  const box = await openDialog(page, "공유");
  const link = await box.getByLabel("이 실행의 링크").inputValue();
  await w.press(box, "링크 복사");
  await expect(box.getByRole("button", { name: "링크 복사" })).toBeFocused();
  await w.press(box, "닫기");
  await w.prompt(page).press("ControlOrMeta+v");
  await expect(w.prompt(page)).toHaveValue(link);
});
