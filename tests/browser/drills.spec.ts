// The 연습 page.
import type { Locator, Page } from "@playwright/test";
import { seriousFindings } from "./axe";
import { expect, test } from "./sai";
import { lastOutput, press } from "./workbench";

const problems = (page: Page): Locator => page.getByRole("article");

async function answer(problem: Locator, number = "999"): Promise<void> {
  const field = problem.getByRole("spinbutton");
  if (await field.count()) await field.fill(number);
  await problem.getByRole("button").first().click();
  await expect(problem).toContainText("정답:");
}

test("a missed drill shows its run, and comes back after a reload", async ({ page }) => {
  await page.goto("./#/course");
  await page.getByRole("link", { name: "연습", exact: true }).click();
  await page.getByLabel("주제").selectOption({ label: "중단시키는 측정" });
  await expect(problems(page)).toContainText("failureLimit");
  expect(await seriousFindings(page)).toEqual([]);
  await answer(problems(page));
  await expect(problems(page)).toContainText("틀렸습니다. 내 답: 999번째");
  expect(await seriousFindings(page)).toEqual([]);
  const right = (await problems(page).innerText()).match(/정답: (\d+)번째/)?.[1];

  await page.getByRole("link", { name: "보여 주세요" }).click();
  await press(page, "지금의 값 읽기");
  await expect(lastOutput(page)).toContainText(new RegExp(`기록에 남지 않음${right}\\s*$`));
  expect(await seriousFindings(page)).toEqual([]);
  await page.getByRole("link", { name: "연습으로 돌아가기" }).click();
  await expect(problems(page)).toContainText("내 답: 999번째");

  await page.reload();
  for (let other = 0; other < 2; other++) {
    await expect(problems(page)).not.toContainText("중단시키는 측정");
    await answer(problems(page));
    await press(page, "다음 문제");
    await expect(problems(page)).not.toContainText("정답:");
  }
  await expect(problems(page)).toContainText("중단시키는 측정");
  await expect(problems(page)).toContainText("전에 틀린 문제");
});

test("a code gives the same ten problems, which print without their key", async ({ page }) => {
  await page.goto("./#/drills");
  await page.getByLabel("코드", { exact: true }).fill("K0");
  await press(page, "문제 열기");
  await expect(page.getByRole("alert").filter({ hasText: "네 글자" })).toBeVisible();
  await page.getByLabel("코드", { exact: true }).fill("k7qm");
  await press(page, "문제 열기");
  await expect(problems(page)).toHaveCount(10);
  const first = await problems(page).allInnerTexts();
  await page.reload();
  await expect(problems(page)).toHaveCount(10);
  expect(await problems(page).allInnerTexts()).toEqual(first);
  expect(await seriousFindings(page)).toEqual([]);

  await press(page, "정답지 보기");
  await expect(page.getByText(/^정답: /)).toHaveCount(10);
  const key = (await problems(page).allInnerTexts()).map((text) => text.match(/정답: (\d+)/)?.[1]);
  await press(page, "문제 보기");
  const numeric = key.findIndex((number) => number !== undefined);
  await expect(page.getByText(/^정답: /)).toHaveCount(0);
  await answer(problems(page).nth(numeric), key[numeric]);
  await expect(problems(page).nth(numeric)).toContainText("맞았습니다");

  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  await expect(page.getByText(/^정답: /)).toBeHidden();
  await expect(page.getByRole("navigation")).toHaveCount(0);
  await expect(problems(page).first()).toHaveCSS("color", "rgb(0, 0, 0)");
});
