// The lesson pane as a learner works it.
import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { expect } from "./sai";
import { newFile, openFile, press, run, setEditorText, settle, showTab, stepOnce } from "./workbench";

export const pane = (page: Page): Locator => page.locator(".lesson-pane");
export const goals = (page: Page): Locator => page.getByRole("list", { name: "목표" }).getByRole("listitem");
export const currentGoal = (page: Page): Locator => page.locator(".goal-now");
export const predictionResult = (page: Page): Locator => page.getByRole("region", { name: "예측의 결과" });
export const stageEnd = (page: Page): Locator => page.getByRole("region", { name: "기억할 것" });

/** The ids of the built-in lessons, in order. */
export function lessonIds(): string[] {
  const index = readFileSync("lessons/course/pack.yaml", "utf8");
  return [...index.matchAll(/^ *- \{?id: ([a-z0-9-]+)/gm)].map(([, id]) => id ?? "");
}

/** Answers the prediction with the choice, line or number that `text` says, or else with the first that is offered. */
export async function predict(page: Page, text = ""): Promise<void> {
  const question = page.getByRole("region", { name: "예측", exact: true });
  await expect(question.getByRole("button").first()).toBeVisible();
  const number = question.getByLabel("예측한 값");
  if (await number.count()) {
    await number.fill(text || "1");
    await press(question, "예측하기");
  } else if (await question.locator(".guess-order").count()) {
    const left = question.locator(".lesson-choice");
    for (let count = await left.count(); count > 0; count--) {
      await left.first().click();
      await expect(left).toHaveCount(count - 1);
    }
    await press(question, "이 순서로 예측하기");
  } else {
    await question.getByRole("button").filter({ hasText: text }).first().click();
  }
  await expect(goals(page).first()).toBeVisible();
}

/** Moves the stage's slider to its end, if it has one. */
async function turnDial(page: Page): Promise<void> {
  const dial = page.getByRole("region", { name: "값을 바꿔 보기" });
  if (!(await dial.count())) return;
  await dial.getByRole("slider").press("End");
  await expect(dial.locator(".dial-bar")).toHaveCount(2);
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
    await turnDial(page);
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

async function setNumber(page: Page, name: string, value: unknown): Promise<void> {
  await showTab(page, "환경");
  const field = page.getByRole("textbox", { name, exact: true });
  await field.fill(String(value));
  await field.blur();
}

async function changeWorld(page: Page, patch: Record<string, unknown>): Promise<void> {
  const switches: Record<string, string> = {
    onCall: "당직 스크립트",
    metricsOutage: "Prometheus 장애",
    artifactRepository: "아티팩트 저장소",
  };
  const numbers: Record<string, string> = { requestsPerSecond: "초당 요청", cpuMillisPerRequest: "요청당 CPU 사용량" };
  for (const [key, value] of Object.entries(patch)) {
    const [toggle, field] = [switches[key], numbers[key]];
    if (toggle !== undefined) await flip(page, toggle, value === true);
    else if (field !== undefined) await setNumber(page, field, value);
    else throw new Error(`Teach changeWorld the control for ${key}.`);
  }
}
