// Records of people: importing another's, erasing, and finding the way back in.
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { followSolution, goals, predict, stageEnd } from "./course";
import { expect, test } from "./sai";
import {
  arriveWith,
  dialog,
  dropFile,
  expectEditor,
  exportedText,
  fillStorage,
  notices,
  openDialog,
  openShelf,
  paste,
  question,
  stored,
  unpacked,
  untilStored,
} from "./saved";
import { press, setEditorText, toast } from "./workbench";

const SANDBOX = "./#/sandbox";
const fixture = (name: string) => readFileSync(`lessons/tests/saved/fixtures/${name}`, "utf8");
const record = async (page: Page) => JSON.parse((await page.evaluate(() => localStorage["sai:learner"])) ?? "null");

async function workAs(page: Page, name: string): Promise<void> {
  await page.goto("./#/lesson/no-controller/1");
  await predict(page);
  await page.goto(SANDBOX);
  await setEditorText(page, `# ${name}의 글`);
  await exportedText(page, name);
}

async function askToErase(page: Page) {
  await press(await openDialog(page, "내보내기"), "모든 기록 지우기");
  return question(page, "모든 기록을 지울까요?");
}

test("erasing offers a backup, and then erases the shelf and every tab, with storage full", async ({
  page,
  context,
}) => {
  const other = await context.newPage();
  await workAs(page, "앞사람");
  await press(page, "새로 시작");
  await other.goto("./#/lesson/no-controller/1");
  await followSolution(other);
  await expect(stageEnd(other)).toBeVisible();
  await fillStorage(page);
  await setEditorText(page, `# 앞사람의 저장 못 한 글${" ".repeat(500)}`);

  const downloading = page.waitForEvent("download");
  await press(await askToErase(page), "먼저 전체 백업 내려받기");
  expect(unpacked(readFileSync(await (await downloading).path(), "utf8"))).toContain("저장 못 한 글");
  await press(dialog(page, "내보내기"), "닫기");
  await press(await askToErase(page), "모두 지우기");
  await expect(toast(page)).toContainText("모든 기록을 지웠습니다");
  await expectEditor(page, "apiVersion");
  await expect(await openShelf(page)).toContainText("보관함이 비어 있습니다");

  await expect(toast(other)).toContainText("다른 탭에서 기록을 지우거나");
  await predict(other);
  await expect(stageEnd(other)).toHaveCount(0);
  await expect.poll(() => record(other)).toMatchObject({ name: "" });
  expect(await stored(other)).not.toMatch(/앞사람|scenario/);
});

test("a double click neither erases nor deletes from the shelf", async ({ page }) => {
  await workAs(page, "김민수");
  await press(page, "새로 시작");
  await (await openDialog(page, "내보내기")).getByRole("button", { name: "모든 기록 지우기" }).dblclick();
  await press(question(page, "모든 기록을 지울까요?"), "취소");
  await press(dialog(page, "내보내기"), "보관함");
  const entry = dialog(page, "보관함").getByRole("listitem");
  await entry.getByRole("button", { name: "지우기" }).dblclick();
  await untilStored(page, "김민수의 글");
  await press(question(page, "보관함에서 지울까요?"), "정말 지우기");
  await expect(entry).toHaveCount(0);
  expect(await stored(page)).not.toContain("김민수의 글");
});

test("another person's record asks first, and either answer can be taken back", async ({ page }) => {
  await workAs(page, "김민수");
  const before = await record(page);
  const asked = question(page, "다른 사람의 기록일 수 있습니다");
  await press(await paste(page, fixture("export-1.txt")), "가져오기");
  await expect(asked).toContainText(/김민수 님의 기록.*수강생 1 님의 기록/);
  await press(asked, "지금 기록에 합치기");
  expect(Object.keys((await record(page)).progress)).toHaveLength(2);
  await press(toast(page), "되돌리기");
  expect(await record(page)).toEqual(before);
  await expectEditor(page, "# 김민수의 글");

  await press(await paste(page, fixture("export-1.txt")), "가져오기");
  await press(asked, "이 기록으로 바꾸기");
  await expectEditor(page, "# 쓰다 만 글");
  await page.reload();
  expect(Object.keys((await record(page)).progress)).toEqual(["a-lesson/a-stage"]);
  const entries = (await openShelf(page)).getByRole("listitem");
  await press(entries.filter({ hasText: "김민수 님" }).first(), "되살리기");
  await press(asked, "이 기록으로 바꾸기");
  expect(await record(page)).toEqual(before);
});

test("a shelf entry names its stage and its person, and bringing it back opens it", async ({ page }) => {
  await workAs(page, "김민수");
  await page.goto("./#/lesson/no-controller/2");
  await predict(page);
  await setEditorText(page, "# 다시 하기 전의 글");
  await press(page, "처음부터 다시");
  await page.goto("./#/course");
  const entry = (await openShelf(page)).getByRole("listitem");
  await expect(entry).toContainText(/^1-2 .*김민수 님/);
  await press(entry, "되살리기");
  await expect(page).toHaveURL(/no-controller\/2$/);
  await expectEditor(page, "# 다시 하기 전의 글");
});

test("Sai reopens on the stage that was used last, not on the furthest", async ({ page }) => {
  for (const stage of ["choose-a-strategy/1", "no-controller/2"]) {
    await page.goto(`./#/lesson/${stage}`);
    await predict(page);
  }
  await page.goto("./");
  await expect(page).toHaveURL(/no-controller\/2$/);
});

test("work that the tab holds follows a new edition of its pack", async ({ page }) => {
  const lesson = "./#/lesson/my-pack.first-canary/1";
  await arriveWith(page, JSON.parse(fixture("release-1/pack.storage.json")), lesson);
  await expect(goals(page)).toHaveCount(2);
  const revised = fixture("release-1/my-pack.saipack").replace("- id: release\n", "- id: release\n  edition: 2\n");
  await dropFile(goals(page).first(), "a.saipack", revised);
  await expect(page.getByText("묶음을 열었습니다")).toBeVisible({ timeout: 60_000 });
  await page.goto(lesson);
  await expect(stageEnd(page)).toBeVisible();
  await expect(goals(page)).toHaveCount(0);
  await press(page, "처음부터 다시");
  await page.reload();
  await expect(goals(page)).toHaveCount(2);
});

for (const [change, from, to] of [
  ["its set-up", "replicas: 4", "replicas: 4 # 넷"],
  ["its edition", "- id: release\n", "- id: release\n  edition: 2\n"],
] as const) {
  test(`a stage redone after the teacher changed ${change} is verified`, async ({ page }) => {
    const lesson = "./#/lesson/my-pack.first-canary/1";
    await arriveWith(page, JSON.parse(fixture("release-1/pack.storage.json")), "./#/course");
    await dropFile(
      page.getByRole("heading", { name: "레슨 지도" }),
      "a.saipack",
      fixture("release-1/my-pack.saipack").replace(from, to),
    );
    await expect(page.getByText("묶음을 열었습니다")).toBeVisible({ timeout: 60_000 });
    await expect(page.getByText("개정 전에 마친 실습")).toHaveCount(change === "its edition" ? 1 : 0);
    await press(await paste(page, fixture("release-1/pack.export.txt")), "가져오기");
    await expect(page.locator(".course-pack")).toHaveCount(2);

    await page.goto(lesson);
    await expectEditor(page, "web:v2");
    await expect(goals(page)).toHaveCount(0);
    await press(page, "처음부터 다시");
    await expect(notices(page)).toBeEmpty();
    await followSolution(page);
    const handed = await exportedText(page, "김민수", "진도");
    await page.goto("./#/teacher");
    await dropFile(page.getByRole("heading", { name: "강사용" }), "a.txt", handed);
    await expect(page.getByRole("row", { name: /^김민수 1 0 .* 완료$/ })).toBeVisible();
  });
}
