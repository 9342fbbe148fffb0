// The routes of the map, and every stage of every built-in lesson, finished through the page by following its solution.
import { finishLesson, lessonIds } from "./course";
import { expect, test } from "./sai";
import { press } from "./workbench";

test("the map has every lesson, and a route for the three-hour class", async ({ page }) => {
  await page.goto("./#/course");
  await expect(page.locator(".course-tile")).toHaveCount(lessonIds().length);
  await press(page, "★ 세 시간 수업");
  await expect(page.locator(".course-tile")).toHaveText(Array(13).fill(/★ 세 시간 수업/));
});

test("the map lists sixteen competencies, and claims no affiliation", async ({ page }) => {
  await page.goto("./#/course");
  await press(page, "CAPA 역량별");
  await expect(page.locator(".course-map .tiles")).toHaveCount(16);
  await expect(page.getByText("관계가 없습니다")).toBeVisible();
});

for (const id of lessonIds()) {
  test(`the lesson ${id} can be finished`, async ({ page }) => {
    await page.goto(`./#/lesson/${id}`);
    await finishLesson(page);
  });
}
