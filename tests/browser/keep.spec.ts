// Work survives: a reload, another tab, a reset, bad storage and a panic.
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { goals, predict } from "./course";
import { expect, test } from "./sai";
import { dialog, expectEditor, exportedText, notices, openShelf, paste, stored, untilStored } from "./saved";
import { clock, lastReason, nextChange, openFile, press, run, setEditorText, stepOnce, toast } from "./workbench";

const SANDBOX = "./#/sandbox";
const SLOT = "sai:work:sandbox";
const fixture = readFileSync("lessons/tests/saved/fixtures/stored-1.json", "utf8");

/** Puts text in storage before the app has ever run. */
async function arriveWith(page: Page, items: Record<string, string>): Promise<void> {
  await page.addInitScript((entries) => localStorage.length || Object.assign(localStorage, entries), items);
  await page.goto(SANDBOX);
}

/** Leptos unwraps the DOM's answer, so this makes a real panic of drawing a dialog. */
async function panic(page: Page): Promise<void> {
  await page.evaluate(() => {
    const create = document.createElement.bind(document);
    document.createElement = (tag: string) => create(tag === "input" ? "not a tag" : tag);
  });
  await press(page.getByRole("banner"), "열기");
  await expect(page.getByRole("heading", { name: "사이가 멈췄습니다" })).toBeVisible();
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

test("erasing everything leaves a fresh Sai, and can be undone", async ({ page }) => {
  await page.goto(SANDBOX);
  await setEditorText(page, "# 앞사람의 작업");
  await exportedText(page, "수강생 1");
  await press(page.getByRole("banner"), "내보내기");
  await press(page, "모든 기록 지우기");
  await page.reload();
  await expectEditor(page, "apiVersion");
  await press(await openShelf(page), "되살리기");
  await expectEditor(page, "# 앞사람의 작업");
  await press(page.getByRole("banner"), "내보내기");
  await expect(dialog(page, "내보내기").getByLabel("이름")).toHaveValue("수강생 1");
});

test("blocked storage gets a notice, and the work can still be exported", async ({ page, context }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get });
  });
  await page.goto(SANDBOX);
  await expect(notices(page)).toContainText("브라우저가 저장을 막고 있습니다");
  await expect(await run(page, "kubectl apply -f web.yaml")).toContainText("unchanged");
  await setEditorText(page, "# 저장 못 한 작업");

  const elsewhere = await context.newPage();
  await elsewhere.goto(SANDBOX);
  await press(await paste(elsewhere, await exportedText(page, "")), "가져오기");
  await expectEditor(elsewhere, "# 저장 못 한 작업");
});

test("full storage gets a notice, which goes once there is room", async ({ page }) => {
  await page.goto(SANDBOX);
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 64; size >>= 1) {
      try {
        localStorage.setItem(`filler-${size}`, "x".repeat(size));
      } catch {}
    }
  });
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

test("a run saved by another simulator opens, and says where its replay differs", async ({ page }) => {
  await arriveWith(page, { [SLOT]: fixture.replace(/"digest":"\w+"/g, '"digest":"00000000"') });
  await expect(notices(page)).toContainText("처음으로 다른 곳은 00:00 시점($ kubectl apply -f web.yaml)입니다");
  await press(notices(page), "그곳으로 가기");
  await expect(lastReason(page)).toContainText("kubectl apply -f web.yaml");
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
  await press((await openShelf(page)).getByRole("listitem").filter({ hasText: "멈췄을 때" }), "되살리기");
  await expectEditor(page, "# 멈추기 직전의 글");
  expect(faults.splice(0).join()).toContain("panicked");
});
