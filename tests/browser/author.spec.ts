// A teacher's day: a lesson from a run, a route, one file to hand out, and what the class learnt.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { dist } from "../../web/tools/files";
import { addToRoute, answerProblem, checks, passChecks, routeItems, saveDownload } from "./author";
import { seriousFindings } from "./axe";
import { followSolution, pane, predict, predictionResult, settleFully, stageEnd } from "./course";
import { expect, test } from "./sai";
import { dialog, exportedText, openShelf, question, stored, untilStored } from "./saved";
import { clock, editor, editorText, openFile, press, releaseBadImage, setEditorText, toast } from "./workbench";

const MARKUP = '</script><img src=x onerror="alert(1)">';
const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";
const UNKNOWN = "모르겠습니다";
const follow = (page: Page, name: string | RegExp) => page.getByRole("link", { name }).first().click();

/** The right answers, read off the runs that the stored keys name, as anyone could on the 연습 page. */
async function rightAnswers(page: Page, address: string, when: string): Promise<string[]> {
  const keys = [...(await stored(page)).matchAll(new RegExp(`/${when}\\.([a-z-]+)\\.(\\d+)`, "g"))];
  const answers = new Map<string, string>();
  for (const [, family = "", seed] of keys) {
    await page.goto(`${address}#/drills/${family}/${seed}`);
    await page.reload();
    answers.set(family, (await page.locator(".drill-run b").innerText()).replace(/\D/g, ""));
  }
  return ["pods-at-weight", "attempts"].map((family) => answers.get(family) ?? "");
}

test("a teacher makes a class from sai.html alone, and three learners' tests become its summary", async ({
  page,
  context,
  browser,
}, info) => {
  test.setTimeout(300_000);
  await context.setOffline(true);
  await page.goto(`${pathToFileURL(`${dist}/sai.html`)}#/sandbox`);
  await releaseBadImage(page);
  await settleFully(page);
  await press(page, "이 실행으로 레슨 만들기");
  const form = dialog(page, "이 실행으로 레슨 만들기");
  await form.getByLabel("제목").fill(MARKUP);
  await form.getByLabel("상황").fill(`상황 ${MARKUP}`);
  await form.getByLabel("예측 질문").selectOption({ label: "끝까지 진행하면 클러스터에 선언된 버전은 무엇일까요?" });
  await expect(form.getByLabel("끝나면 롤아웃의 상태는 Degraded입니다")).toBeChecked();
  expect(await seriousFindings(page)).toEqual([]);
  await press(form, "레슨 만들기");

  await press(page, "빈 시간표");
  await page.getByLabel("시간표 이름").fill(`수업 ${MARKUP}`);
  await page.getByLabel("시간표 이름").blur();
  await addToRoute(page, "사후 평가", MARKUP, "5. 라우터 없는 가중치", "쉬는 시간", "20. limit이 세는 것", "사전 평가");
  await expect(page.locator(".planner")).toContainText("10:05에 끝납니다");
  await expect(routeItems(page).nth(2)).toContainText("먼저 배워야 하는 레슨이 앞에 없습니다: 카나리의 단계");
  await passChecks(page);
  expect(await seriousFindings(page)).toEqual([]);
  const handedOut = info.outputPath("수업 파일/sai.html");
  await saveDownload(page, handedOut, () => press(page, "수업 파일 만들기"));
  expect(readFileSync(handedOut, "utf8")).not.toContain('onerror="alert');

  const address = pathToFileURL(handedOut).href;
  const [files, faults] = [[] as string[], [] as string[]];
  let right = { before: [""], after: [""] };
  const learners = {
    가람: () => ({ before: [UNKNOWN, UNKNOWN], after: [UNKNOWN, "977"] }),
    나래: () => ({ before: ["977", UNKNOWN], after: [right.after[0], "977"] }),
    다온: () => ({ before: [right.before[0], "976"], after: right.after }),
  };
  for (const [name, answers] of Object.entries(learners)) {
    const own = await browser.newContext({ offline: true });
    own.on("weberror", (error) => faults.push(String(error.error())));
    own.on("request", (request) => /^(file|data|blob):/.test(request.url()) || faults.push(request.url()));
    const learner = await own.newPage();
    await learner.goto(address);
    await expect(learner.getByRole("heading", { level: 1 }).last()).toHaveText(`수업 ${MARKUP}`);
    await follow(learner, "시작하기");
    for (const answer of answers().before) await answerProblem(learner, answer ?? "");
    await expect(learner.locator(".drills")).not.toContainText("정답:");
    await follow(learner, `다음 순서: ${MARKUP}`);
    await expect(pane(learner)).toContainText(`상황 ${MARKUP}`);
    await predict(learner, "v2");
    await followSolution(learner);
    await expect(predictionResult(learner)).toContainText("예측이 맞았습니다");
    await stageEnd(learner).getByRole("link", { name: "다음 순서: 5. 라우터 없는 가중치" }).click();
    await follow(learner, "시간표");
    await expect(learner.getByText("✓ 완료").filter({ visible: true })).toHaveCount(2);
    await expect(learner.locator("img")).toHaveCount(0);
    if (name === "가람") expect(await seriousFindings(learner)).toEqual([]);
    await follow(learner, "사후 평가");
    for (const answer of answers().after) await answerProblem(learner, answer ?? "");
    await expect(learner.getByText(`2문제 중 ${files.length}문제를 맞혔습니다.`)).toBeVisible();
    files.push(await exportedText(learner, name, "진도"));
    if (name === "가람") {
      right = {
        before: await rightAnswers(learner, address, "before"),
        after: await rightAnswers(learner, address, "after"),
      };
    }
    await own.close();
  }
  expect(faults).toEqual([]);

  await follow(page, "레슨 지도");
  await follow(page, "강사용");
  const handedIn = files.map((text, index) => ({ name: `${index}.txt`, mimeType: "", buffer: Buffer.from(text) }));
  await page.getByLabel("학습자가 내보낸 파일").setInputFiles(handedIn);
  const mastery = page.getByRole("table", { name: "개념별 이해도" });
  await expect(mastery.getByRole("row", { name: "가중치와 파드 수 3명 중 1명(33%) 3명 중 2명(67%)" })).toBeVisible();
  const retries = mastery.getByRole("row", { name: /^재시도와 시도 횟수 3명 중 0명\(0%\) 3명 중 1명\(33%\) 977.*2명/ });
  await expect(page.getByRole("table", { name: "학습자별 진도" }).getByText("완료", { exact: true })).toHaveCount(3);
  await expect(page.locator(".teacher .callout.warn, .teacher img")).toHaveCount(0);
  expect(await seriousFindings(page)).toEqual([]);

  await press(page, "수업 전후 요약 만들기(이름 없음)");
  const summary = page.getByRole("article");
  await expect(summary).toContainText("두 평가를 모두 본 3명의 정답률: 수업 전 17% → 수업 후 50%");
  await expect(summary).not.toContainText(/가람|나래|다온/);
  expect((await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g)).toHaveLength(1);
  await page.getByLabel("학습자가 내보낸 파일").setInputFiles(handedIn.slice(0, 1));
  await expect(summary).toHaveCount(0);
  await press(page, "정답지 만들기");
  await expect(page.getByRole("article").getByRole("heading", { level: 2 })).toHaveText([
    `수업 ${MARKUP}`,
    MARKUP,
    "5. 라우터 없는 가중치",
    "20. limit이 세는 것",
  ]);
  await retries.getByRole("link", { name: "실행으로 확인" }).click();
  await expect(page.locator(".drill-run")).toContainText(`정답: ${right.after[1]}`);
});

test("a copy of a built-in lesson is edited, played at once, and checked down to the line", async ({ page }) => {
  await page.goto("./#/author");
  await page.getByLabel("복사할 내장 레슨").selectOption({ label: "20. limit이 세는 것" });
  await press(page, "복사해서 고치기");
  const text = await editorText(page);
  for (const title of ["처음 고친 제목", "다시 고친 제목"]) {
    await press(page, "고치기");
    await setEditorText(page, text.replace(/^ {2}title: .*$/m, `  title: ${title}`));
    await press(page, "해 보기");
    await expect(pane(page).getByRole("heading", { level: 2 })).toHaveText(title);
    await predict(page);
    await follow(page, "편집으로 돌아가기");
  }
  await untilStored(page, "다시 고친 제목");
  expect(await stored(page)).not.toContain("_draft");

  await page.reload();
  await press(page, "고치기");
  await setEditorText(page, text.replace(/^ {2}hints:/m, "  hnits:"));
  await openFile(page, "pack.yaml");
  await press(page, "검사하기");
  await checks(page).getByRole("button", { name: "모르는 키입니다" }).click();
  await expect(editor(page)).toBeFocused();
  await expect.poll(() => page.locator(".cm-activeLine").innerText()).toContain("hnits");
  await expect(page.getByRole("button", { name: "수업 파일 만들기" })).toHaveCount(0);

  await press(page, "빈 묶음으로 시작");
  await press(question(page, "만들던 묶음을 바꿀까요?"), "바꾸기");
  await expect(page.locator(".author-item")).toHaveCount(0);
  await expect(await openShelf(page)).toContainText("만들던 수업");
});

test("a page shows an image from the pack, and a site hands out its own sai.html", async ({ page }, info) => {
  await page.goto("./#/author");
  await press(page, "읽을거리 더하기");
  const image = page.getByLabel("그림 넣기");
  await image.setInputFiles({ name: "a.png", mimeType: "image/png", buffer: Buffer.from("<svg onload=alert(1)/>") });
  await expect(toast(page)).toContainText("PNG, JPEG, GIF, WebP 그림만");
  await image.setInputFiles({ name: "우리 구조.png", mimeType: "image/png", buffer: Buffer.from(PNG, "base64") });
  await expect(toast(page)).toContainText("그림을 넣었습니다");
  await press(page, "하루 워크숍");
  await addToRoute(page, "읽을거리");
  await expect(page.getByLabel("항목 더하기")).toHaveValue("+ 항목 더하기");
  await passChecks(page);
  const [handedOut, pack] = [info.outputPath("day.html"), info.outputPath("day.saipack")];
  await saveDownload(page, handedOut, () => press(page, "수업 파일 만들기"));
  await saveDownload(page, pack, () => press(page, "묶음 파일 내려받기"));

  await page.goto(pathToFileURL(handedOut).href);
  await follow(page, "읽을거리");
  await expect(page.getByRole("img", { name: "그림 설명" })).toHaveJSProperty("naturalWidth", 1);
  expect(await seriousFindings(page)).toEqual([]);
  await follow(page, "카나리의 단계");
  await expect(clock(page)).toBeVisible();

  await page.goto(`${pathToFileURL(handedOut)}#/author`);
  await page.getByLabel("묶음 파일 열기").setInputFiles(pack);
  await press(question(page, "만들던 묶음을 바꿀까요?"), "바꾸기");
  await expect(page.getByLabel("시간표 이름")).toHaveValue("하루 워크숍");
});
