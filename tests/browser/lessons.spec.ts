// Every stage of every built-in lesson, finished through the page by following its solution.
import { readFileSync } from "node:fs";
import { followSolution, goals, pane, predict, predictionResult, stageEnd } from "./course";
import { expect, test } from "./sai";

const index = readFileSync("lessons/course/pack.yaml", "utf8");

for (const [, id] of index.matchAll(/- \{id: ([a-z0-9-]+)/g)) {
  test(`the lesson ${id} can be finished`, async ({ page }) => {
    await page.goto(`./#/lesson/${id}`);
    const stages = page.getByRole("navigation", { name: "이 레슨의 실습" }).getByRole("link");
    await expect(stages.first()).toBeVisible();
    const count = await stages.count();
    for (let stage = 0; stage < count; stage++) {
      await expect(stages.nth(stage)).toHaveAttribute("aria-current", "step");
      await predict(page);
      await expect(goals(page).getByRole("img", { name: "아직" }).first()).toBeVisible();
      await followSolution(page);
      await expect(stageEnd(page)).toBeVisible();
      await expect(predictionResult(page)).toContainText("정답");
      if (stage + 1 < count) await stageEnd(page).getByRole("link", { name: "다음 실습" }).click();
    }
    await expect(stages).toHaveText(Array(count).fill("✓"));
    await expect(pane(page).getByText("실제 클러스터에서 해 보기")).toBeVisible();
  });
}
