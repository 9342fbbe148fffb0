// Lessons on paper.
import { lessonIds } from "./course";
import { expect, test } from "./sai";
import { press } from "./workbench";

test("a worksheet has one question to a printed page, and follows the chosen lesson", async ({ page }) => {
  await page.goto("./#/teacher");
  await page.getByLabel("인쇄할 레슨").selectOption({ label: "12. 자동 롤백이 남기는 것" });
  await press(page, "학습지 만들기");
  const pages = page.getByRole("article");
  await expect(pages.first()).toContainText("① v1으로 돌아가 있습니다");
  await expect(pages.filter({ hasText: "정답" })).toHaveCount(0);

  await page.getByLabel("인쇄할 레슨").selectOption({ label: "선언과 동작 사이: 전체" });
  await expect(pages.last()).toContainText(`${lessonIds().length}. `);
  const count = await pages.count();
  expect((await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g)).toHaveLength(count);
});

test("the key prints alone, black on white, and leaves other pages to print as they are", async ({ page }) => {
  await page.goto("./#/teacher");
  await page.getByLabel("인쇄할 레슨").selectOption({ label: "12. 자동 롤백이 남기는 것" });
  await press(page, "정답지 만들기");
  const key = page.getByRole("article");
  await expect(key).toContainText("② v2가 적혀 있습니다 정답");
  await expect(key).toContainText("$ kubectl apply -f web.yaml");
  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  await expect(page.getByRole("button")).toHaveCount(0);
  await expect(key).toHaveCSS("color", "rgb(0, 0, 0)");

  await page.goto("./#/glossary");
  await expect(page.getByRole("heading", { name: "용어" })).toBeVisible();
  await expect(key).toHaveCount(0);
});
