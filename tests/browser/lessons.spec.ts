// Every stage of every built-in lesson, finished through the page by following its solution.
import { readFileSync } from "node:fs";
import { finishLesson } from "./course";
import { test } from "./sai";

const index = readFileSync("lessons/course/pack.yaml", "utf8");

for (const [, id] of index.matchAll(/- \{id: ([a-z0-9-]+)/g)) {
  test(`the lesson ${id} can be finished`, async ({ page }) => {
    await page.goto(`./#/lesson/${id}`);
    await finishLesson(page);
  });
}
