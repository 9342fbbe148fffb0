// The lesson pane as a learner works it.
import type { Locator, Page } from "@playwright/test";
import { expect } from "./sai";
import { newFile, openFile, press, run, setEditorText, settle, showTab, stepOnce } from "./workbench";

export const pane = (page: Page): Locator => page.locator(".lesson-pane");
export const goals = (page: Page): Locator => page.getByRole("list", { name: "목표" }).getByRole("listitem");
export const currentGoal = (page: Page): Locator => page.locator(".goal-now");
export const predictionResult = (page: Page): Locator => page.getByRole("region", { name: "예측의 결과" });
export const stageEnd = (page: Page): Locator => page.getByRole("region", { name: "기억할 것" });

/** Answers the prediction with the choice that says `text`, or else the first. */
export async function predict(page: Page, text = ""): Promise<void> {
  await page
    .getByRole("region", { name: "예측", exact: true })
    .getByRole("button")
    .filter({ hasText: text })
    .first()
    .click();
  await expect(goals(page).first()).toBeVisible();
}

/** Presses 끝까지 through every stop point. */
export async function settleFully(page: Page): Promise<void> {
  for (let presses = 0; presses < 30; presses++) {
    await settle(page);
    if (await page.getByText("더 바뀔 것 없음").isVisible()) return;
  }
  throw new Error("The cluster did not settle.");
}

/** Opens the solution, and does by hand, in the editor and the terminal, what it says. */
export async function followSolution(page: Page): Promise<void> {
  await press(pane(page), "풀이");
  const parts = page.getByRole("region", { name: "풀이", exact: true }).getByRole("listitem");
  await expect(parts.first()).toBeVisible();
  for (const part of await parts.evaluateAll((items) => items.map((item) => ({ ...item.dataset })))) {
    await follow(page, part);
  }
}

/** Finishes every stage of the open lesson by following its solution. */
export async function finishLesson(page: Page): Promise<void> {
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
}

async function follow(page: Page, part: Record<string, string | undefined>): Promise<void> {
  const { file, text, run: command, seconds, reconciles, switch: controller, setting } = part;
  if (file !== undefined) await write(page, file, text ?? "");
  else if (command !== undefined) await runToEnd(page, command);
  else if (seconds !== undefined) await runToEnd(page, `sleep ${seconds}`);
  else if (reconciles !== undefined) for (let done = 0; done < Number(reconciles); done++) await stepOnce(page);
  else if (controller !== undefined) await flip(page, controller, setting === "true");
  else if (setting !== undefined) await changeWorld(page, JSON.parse(setting));
  else await settleFully(page);
}

async function write(page: Page, file: string, text: string): Promise<void> {
  await showTab(page, "편집기");
  if (await page.getByRole("tablist", { name: "파일" }).getByText(file, { exact: true }).count()) {
    await openFile(page, file);
    await setEditorText(page, text);
  } else {
    await newFile(page, file, text);
  }
  const grade = pane(page).getByRole("button", { name: "조건 채점하기" });
  if (await grade.count()) await grade.click();
}

export async function runToEnd(page: Page, command: string): Promise<void> {
  await run(page, command);
  const wait = page.getByRole("button", { name: "끝날 때까지 시간 보내기" });
  while (await wait.isVisible()) {
    await wait.click();
    await expect(page.getByRole("region", { name: "시간", exact: true })).toHaveAttribute("data-running", "false");
  }
}

async function flip(page: Page, name: string, on: boolean): Promise<void> {
  await showTab(page, "환경");
  await page.getByRole("switch", { name }).setChecked(on);
}

async function changeWorld(page: Page, patch: Record<string, unknown>): Promise<void> {
  const switches: Record<string, string> = { onCall: "당직 스크립트", metricsOutage: "지표" };
  for (const [key, value] of Object.entries(patch)) {
    const name = switches[key];
    if (name === undefined) throw new Error(`Teach changeWorld the control for ${key}.`);
    await flip(page, name, value === true);
  }
}
