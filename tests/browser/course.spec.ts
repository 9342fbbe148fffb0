// The lesson pane, the map, the glossary and teachers' packs.
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { seriousFindings } from "./axe";
import {
  currentGoal,
  followSolution,
  goals,
  lessonIds,
  pane,
  predict,
  predictionResult,
  settleFully,
  stageEnd,
} from "./course";
import { expect, test } from "./sai";
import { apply, clock, editorText, press, replaceInEditor, run, settle, showTab, toast } from "./workbench";

const ROLLBACK = "./#/lesson/rollback-keeps-template";
const samplePack = readFileSync("lessons/tests/course/v1.saipack", "utf8");

async function releaseV2(page: Page): Promise<void> {
  await replaceInEditor(page, "web:v1", "web:v2");
  await apply(page);
}

async function openPack(page: Page, text: string): Promise<void> {
  await page.goto("./#/course");
  await page
    .getByLabel("레슨 묶음 열기")
    .setInputFiles({ name: "team.saipack", mimeType: "text/plain", buffer: Buffer.from(text) });
}

test("a first visit opens the first lesson, which clicks alone can finish", async ({ page }) => {
  await page.goto("./");
  await expect(page).toHaveURL(/#\/lesson\/no-controller\/1$/);
  await predict(page, "저장만");
  await pane(page).getByRole("button", { name: "kubectl apply -f web.yaml" }).click();
  await expect(currentGoal(page)).toContainText("목표 1/2");
  await pane(page).getByRole("button", { name: "kubectl apply -f hello.yaml" }).click();
  await expect(predictionResult(page)).toContainText("예측이 맞았습니다");

  await page.getByRole("link", { name: "레슨 지도", exact: true }).click();
  await expect(page.getByRole("link", { name: "1. 컨트롤러가 없으면" })).toContainText("실습 1/3");
  await page.getByRole("link", { name: "이어서 하기" }).click();
  await expect(page).toHaveURL(/#\/lesson\/no-controller\/2$/);
});

test("nothing runs before the prediction, and its answer shows only with the result", async ({ page }) => {
  await page.goto(ROLLBACK);
  await run(page, "kubectl argo rollouts set image web app=web:v2");
  await expect(toast(page)).toContainText("예측");
  await expect(goals(page)).toHaveCount(0);

  await predict(page, "v1으로 돌아가");
  await expect(goals(page).first()).toContainText("선언은 v1, 요청을 받는 버전은 v1입니다.");
  await releaseV2(page);
  await settle(page);
  await expect(currentGoal(page)).toContainText("v2 파드가 요청을 받기 시작했습니다");
  await expect(predictionResult(page)).toHaveCount(0);

  await settleFully(page);
  await expect(predictionResult(page)).toContainText("예측과 달랐습니다");
  await expect(predictionResult(page)).toContainText("돌아간 것은 파드와 요청뿐입니다");
  await expect(page.getByRole("complementary", { name: "흔한 설명과 실제" })).toBeVisible();
  await expect(page.locator(".gap-pane")).toContainText(/spec\.template.*v2.*v1/s);
});

test("one button goes back to the last stop point, also after a reload, and the goals follow", async ({ page }) => {
  await page.goto(ROLLBACK);
  await predict(page);
  await releaseV2(page);
  await settle(page);
  await settle(page);
  await expect(currentGoal(page)).toContainText("두 번 실패");
  const stopped = await clock(page).innerText();
  await settle(page);
  await expect(currentGoal(page)).toContainText("완료");

  await page.reload();
  await page.getByRole("button", { name: "멈춘 곳으로" }).click();
  await expect(clock(page)).toHaveText(stopped);
  await expect(goals(page).nth(1)).toContainText("실패한 측정: 2번");
  await expect(stageEnd(page)).toBeVisible();
});

test("hints come one at a time, and replaying the solution leaves the learner's work alone", async ({ page }) => {
  await page.goto(ROLLBACK);
  await predict(page);
  await replaceInEditor(page, "replicas: 5", "replicas: 7");
  await press(pane(page), "힌트 1/2");
  await expect(pane(page).locator(".lesson-hints li")).toHaveCount(1);

  await press(pane(page), "풀이");
  await expect(pane(page).locator(".lesson-diff")).toContainText(/- +image: web:v1\+ +image: web:v2/);
  await press(pane(page), "풀이 재생");
  await expect(currentGoal(page)).toContainText("살펴볼 곳");
  await settleFully(page);
  await expect(goals(page).getByRole("img", { name: "이룸" })).toHaveCount(3);
  await expect(stageEnd(page)).toHaveCount(0);

  await press(page, "내 작업으로 돌아가기");
  expect(await editorText(page)).toMatch(/replicas: 7.*web:v1/s);
  await expect(goals(page).getByRole("img", { name: "이룸" })).toHaveCount(0);
  await expect(stageEnd(page)).toHaveCount(0);
});

test("switching a controller off is named as the reason for not passing", async ({ page }) => {
  await page.goto(ROLLBACK);
  await predict(page);
  await showTab(page, "환경");
  await page.getByRole("switch", { name: "분석 컨트롤러" }).uncheck();
  await expect(currentGoal(page)).toContainText("컨트롤러를 켜 둡니다");
  await press(pane(page), "처음부터 다시");
  await expect(currentGoal(page)).toContainText("목표 0/3");
});

test("the current goal stays in sight at 150% zoom", async ({ page }) => {
  await page.setViewportSize({ width: 911, height: 512 });
  await page.goto(ROLLBACK);
  await predict(page);
  await expect(page.getByRole("heading", { name: "과제" })).toBeInViewport();
  await showTab(page, "편집기");
  await expect(currentGoal(page)).toContainText("v2가 요청을 받기 시작합니다");
  await expect(currentGoal(page)).toBeInViewport({ ratio: 1 });
  await currentGoal(page).click();
  await expect(goals(page).first()).toBeInViewport();
});

test("a term is explained in place, and leads to the glossary", async ({ page }) => {
  await page.goto(ROLLBACK);
  await predict(page);
  await pane(page).getByRole("link", { name: "카나리", exact: true }).first().click();
  await expect(page.getByRole("complementary", { name: "용어 풀이" })).toContainText("canary");
  await page.getByRole("link", { name: "용어 모두 보기" }).click();
  await expect(page.locator(".glossary [aria-current]")).toContainText("canary");
  await page.getByRole("searchbox").fill("메트릭");
  await expect(page.locator(".glossary").getByRole("listitem")).toHaveText([/^지표/]);
});

test("the manifests for a real cluster are on public images", async ({ page }) => {
  await page.goto(`${ROLLBACK}/2`);
  await predict(page);
  await pane(page).getByText("실제 클러스터에서 해 보기").click();
  const download = page.waitForEvent("download");
  await press(pane(page), "web.yaml 내려받기");
  expect(readFileSync(await (await download).path(), "utf8")).toContain("image: argoproj/rollouts-demo:blue");
});

test("a teacher's pack is checked, kept and played, and its markup stays text", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await openPack(page, samplePack.replace("title: 수리", `title: "${markup}"`).replace("분석을 고치세요.", markup));
  await expect(page.getByText("레슨 2개가 검사를 통과했습니다")).toBeVisible({ timeout: 90_000 });
  await page.reload();
  await page.getByRole("link", { name: markup }).click();
  await predict(page);
  await expect(page.getByRole("region", { name: "과제" })).toContainText(markup);
  await expect(page.locator("img[src=x]")).toHaveCount(0);

  await goals(page).first().getByRole("button", { name: "이 시험 보기" }).click();
  await expect(page.locator(".gap-pane")).toContainText("v2");
  await press(page, "내 작업으로 돌아가기");
  await followSolution(page);
  await expect(stageEnd(page)).toBeVisible();

  await page.goto("./#/lesson/sample.judging");
  await predict(page);
  await followSolution(page);
  await expect(stageEnd(page)).toBeVisible();
});

test("a pack that fails a check opens with the place and the remedy", async ({ page }) => {
  await openPack(page, samplePack.replace("[그림](panel:gap)", "[그림](javascript:alert(1))"));
  await expect(page.getByText(/repairs\/lesson.yaml:\d+ stages\[0\].situation: 열 수 없는 링크/)).toBeVisible({
    timeout: 90_000,
  });
  await expect(page.locator(".course-tile")).toHaveCount(lessonIds().length + 2);
  await openPack(page, "kind: Rollout\n");
  await expect(page.getByText("레슨 묶음 파일이 아닙니다")).toBeVisible();
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the course, ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.goto(ROLLBACK);
    await expect(pane(page)).toBeVisible();
    expect(await seriousFindings(page), "the question").toEqual([]);
    await predict(page);
    await pane(page).getByRole("link", { name: "카나리", exact: true }).first().click();
    expect(await seriousFindings(page), "a term").toEqual([]);
    await page.keyboard.press("Escape");
    await press(pane(page), "힌트 1/2");
    await followSolution(page);
    await expect(stageEnd(page)).toBeVisible();
    expect(await seriousFindings(page), "a finished stage").toEqual([]);
    for (const name of ["레슨 지도", "용어"]) {
      await page.getByRole("link", { name, exact: true }).click();
      await expect(page.getByRole("heading", { level: 1, name })).toBeVisible();
      expect(await seriousFindings(page), name).toEqual([]);
    }
  });
}

test("a stage opens at the top of its file, and its query box waits for the prediction", async ({ page }) => {
  await page.goto("./#/lesson/fan-out/1");
  await predict(page);
  await page.locator(".cm-scroller").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await page.goto("./#/lesson/fan-out/2");
  await expect(page.locator(".cm-line").first()).toBeInViewport();
  await expect(page.locator(".cm-line").first()).toContainText("apiVersion");

  await page.goto("./#/lesson/reading-promql/1");
  await press(page, "조회");
  await expect(toast(page)).toContainText("먼저 레슨의 예측 문제에 답하세요");
  await expect(page.locator(".query-line")).toHaveCount(0);
  await predict(page);
  await press(page, "조회");
  await expect(page.locator(".query-line").first()).toBeVisible();
});
