// Work survives: a reload, another tab, a reset, bad storage and a panic.
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { goals, predict } from "./course";
import { expect, test } from "./sai";
import {
  arriveWith,
  expectEditor,
  exportedText,
  fillStorage,
  notices,
  openShelf,
  paste,
  stored,
  untilStored,
} from "./saved";
import {
  clock,
  lastReason,
  newFile,
  nextChange,
  openFile,
  press,
  run,
  setEditorText,
  startFrom,
  stepOnce,
  toast,
} from "./workbench";

const SANDBOX = "./#/sandbox";
const SLOT = "sai:work:sandbox";
const fixture = readFileSync("lessons/tests/saved/fixtures/stored-1.json", "utf8");

/** Leptos unwraps the DOM's answer, so this makes a real panic of drawing a dialog. */
async function panic(page: Page): Promise<void> {
  await page.evaluate(() => {
    const create = document.createElement.bind(document);
    document.createElement = (tag: string) => create(tag === "input" ? "not a tag" : tag);
  });
  await press(page.getByRole("banner"), "열기");
  await expect(page.getByRole("heading", { name: "사이에 오류가 났습니다" })).toBeVisible();
}

test("a reload brings back the run, the cursor and the last keystroke", async ({ page }) => {
  await page.goto(SANDBOX);
  await run(page, "kubectl argo rollouts set image web app=web:v2");
  await nextChange(page);
  await nextChange(page);
  await stepOnce(page);
  const time = await clock(page).innerText();
  await setEditorText(page, "# 쓰다 만 글");
  await page.reload();
  await expectEditor(page, "# 쓰다 만 글");
  await expect(clock(page)).toHaveText(time);
  await expect(page.locator(".terminal")).toContainText("set image web app=web:v2");
  await expect(lastReason(page)).not.toBeEmpty();
  await expect(notices(page)).toBeEmpty();
});

test("two tabs keep their own work, and the shelf holds the other's", async ({ page, context }) => {
  const other = await context.newPage();
  for (const tab of [page, other]) await tab.goto(SANDBOX);
  await setEditorText(page, "# 첫째 탭");
  await untilStored(page, "첫째 탭");
  await setEditorText(other, "# 둘째 탭");
  await expect(notices(other)).toContainText("다른 탭에서도 같은 작업을 고쳤습니다");

  for (const tab of [page, other]) await tab.reload();
  await expectEditor(page, "# 첫째 탭");
  await expectEditor(other, "# 둘째 탭");
  await page.close();
  await press((await openShelf(other)).getByRole("listitem").filter({ hasText: "다른 탭" }), "되살리기");
  await expectEditor(other, "# 첫째 탭");
  expect(await stored(other)).toContain("둘째 탭");
});

test("progress made in one tab reaches the other", async ({ page, context }) => {
  const other = await context.newPage();
  await page.goto("./#/lesson/no-controller/1");
  await other.goto("./#/lesson/no-controller/2");
  for (const tab of [page, other]) await predict(tab);
  await page.goto("./#/lesson/no-controller/2");
  await expect(goals(page).first()).toBeVisible();
  await other.goto("./#/lesson/no-controller/1");
  await expect(goals(other).first()).toBeVisible();
});

test("a reset can be undone at once, and also after a reload", async ({ page }) => {
  await page.goto(SANDBOX);
  await setEditorText(page, "# 아까운 작업");
  await press(page, "새로 시작");
  await expectEditor(page, "apiVersion");
  await press(toast(page), "되돌리기");
  await expectEditor(page, "# 아까운 작업");

  await setEditorText(page, "# 더 아까운 작업");
  await press(page, "새로 시작");
  await page.reload();
  await expectEditor(page, "apiVersion");
  await press((await openShelf(page)).getByRole("listitem").first(), "되살리기");
  await expectEditor(page, "# 더 아까운 작업");
});

test("looking through presets shelves nothing but the learner's own work", async ({ page }) => {
  await page.goto(SANDBOX);
  await setEditorText(page, "# 내 샌드박스");
  const presets = await page.getByLabel("시작 구성").getByRole("option").allInnerTexts();
  for (const preset of presets.slice(2, 13)) await startFrom(page, preset);
  await page.reload();
  await press(page, "새로 시작");
  await press((await openShelf(page)).getByRole("listitem"), "되살리기");
  await expectEditor(page, "# 내 샌드박스");
});

test("closing the tab asks while work is unsaved, and only then", async ({ page }) => {
  const questions: string[] = [];
  page.on("dialog", (question) => {
    questions.push(question.type());
    return question.dismiss();
  });
  await page.goto(SANDBOX);
  await run(page, "kubectl get pods");
  await page.reload();
  await fillStorage(page);
  await newFile(page, "mine.yaml", `# 저장하지 못한 글${" ".repeat(500)}`);
  expect(questions).toEqual([]);
  await page.close({ runBeforeUnload: true });
  await expect.poll(() => questions).toEqual(["beforeunload"]);
  await expectEditor(page, "# 저장하지 못한 글");
});

for (const isGranted of [true, false]) {
  test(`lasting storage is asked for, and a backup ${isGranted ? "is not urged" : "is urged where it is refused"}`, async ({
    page,
  }) => {
    await page.addInitScript((answer) => {
      navigator.storage.persist = async () => {
        document.documentElement.dataset.asked = "yes";
        return answer;
      };
    }, isGranted);
    await page.goto("./#/lesson/no-controller/1");
    await predict(page);
    await expect(page.locator("html")).toHaveAttribute("data-asked", "yes");
    await page.getByRole("link", { name: "레슨 지도" }).click();
    await expect(page.getByRole("link", { name: "이어서 하기" })).toBeVisible();
    await expect(page.getByText("전체 백업을 받아 두세요")).toHaveCount(isGranted ? 0 : 1);
  });
}

test("blocked storage gets a notice, and the work can still be exported", async ({ page, context }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get });
  });
  await page.goto(SANDBOX);
  await expect(notices(page)).toContainText("브라우저가 저장을 막고 있습니다");
  await expect(await run(page, "kubectl apply -f check.yaml")).toContainText("unchanged");
  await setEditorText(page, "# 저장 못 한 작업");

  const elsewhere = await context.newPage();
  await elsewhere.goto(SANDBOX);
  await press(await paste(elsewhere, await exportedText(page, "")), "가져오기");
  await expectEditor(elsewhere, "# 저장 못 한 작업");
});

test("full storage gets a notice, which goes once there is room", async ({ page }) => {
  await page.goto(SANDBOX);
  await fillStorage(page);
  await setEditorText(page, "# 자리가 없는 작업");
  await expect(notices(page)).toContainText("저장 공간이 가득 차서");
  await page.evaluate(() => localStorage.clear());
  await setEditorText(page, "# 자리가 난 작업");
  await untilStored(page, "자리가 난 작업");
  await expect(notices(page)).toBeEmpty();
});

for (const [kind, text, notice] of [
  ["corrupt", '{"sai":1,"work":{"sandbox":', "읽을 수 없는 것이 있어서"],
  ["newer", '{"sai":99,"future":true}', "더 새로운 버전의 사이가 저장한"],
] as const) {
  test(`${kind} data is set aside and never overwritten`, async ({ page }) => {
    await arriveWith(page, { [SLOT]: text, "sai:learner": text });
    await expect(notices(page)).toContainText(notice);
    await setEditorText(page, "# 새 작업");
    await untilStored(page, "새 작업");
    await page.reload();
    const entries = (await openShelf(page)).getByRole("listitem");
    await expect(entries).toHaveCount(2);
    const downloading = page.waitForEvent("download");
    await press(entries.filter({ hasText: "샌드박스" }), "내려받기");
    expect(readFileSync(await (await downloading).path(), "utf8")).toBe(text);
  });
}

test("a run saved by another simulator says where it differs, and outlives the first change", async ({ page }) => {
  const start = { scenario: 1, files: { "web.yaml": "# 처음" } };
  const branch = { start, log: [{ run: "git status" }, { digest: "000000000001" }, { wait: "5s" }], files: {} };
  const work = { sandbox: { branches: [branch], cursor: { branch: 0 } } };
  const text = JSON.stringify({ sai: 2, name: "", progress: {}, packs: [], work });
  await arriveWith(page, { [SLOT]: text });
  await expect(notices(page)).toContainText("처음으로 다른 곳은 00:00 시점($ git status)입니다");
  await press(notices(page), "그곳으로 가기");
  await expect(lastReason(page)).toContainText("git status");
  await setEditorText(page, "# 고친 글");
  await untilStored(page, "고친 글");
  expect(await stored(page)).toContain(text);
});

test("a run that cannot be replayed opens its files", async ({ page }) => {
  await arriveWith(page, { [SLOT]: fixture.replaceAll('"wait"', '"jump"') });
  await expect(notices(page)).toContainText("실행 기록을 읽을 수 없는 분기는 파일만 열었습니다");
  await expectEditor(page, "# 쓰다 만 글");
  await openFile(page, "web.yaml");
  await expectEditor(page, "kind: ReplicaSet");
});

test("a run saved by another version of its lesson opens, and says what changed", async ({ page }) => {
  const key = "lesson/no-controller/accepted";
  await arriveWith(page, { [`sai:work:${key}`]: fixture.replace('"sandbox"', `"${key}"`) });
  await page.goto("./#/lesson/no-controller/1");
  await expect(notices(page)).toContainText("이 실습이 바뀌었습니다. 시작할 때의 web.yaml 파일이");
  await openFile(page, "notes.yaml");
  await expectEditor(page, "# 쓰다 만 글");
});

test("after a panic the page offers the work and a restart", async ({ page, faults }) => {
  await page.goto(SANDBOX);
  await expectEditor(page, "apiVersion");
  await setEditorText(page, "# 멈추기 직전의 글");
  await panic(page);
  await expect(page.getByLabel("오류 내용")).toHaveValue(/panicked/);
  await expect(page.getByLabel("web.yaml", { exact: true })).toHaveValue("# 멈추기 직전의 글");
  await expect(page.getByLabel("모든 작업")).toHaveValue(/^SAI-WORK:/);
  await press(page, "다시 시작");
  await expectEditor(page, "# 멈추기 직전의 글");

  await panic(page);
  await press(page, "보관함으로 옮기고 다시 시작");
  await expectEditor(page, "apiVersion");
  await press((await openShelf(page)).getByRole("listitem").filter({ hasText: "오류가 났을 때" }), "되살리기");
  await expectEditor(page, "# 멈추기 직전의 글");
  expect(faults.splice(0).join()).toContain("panicked");
});
