// Long runs yield to the page wherever they are played again, and can be left.
import type { Page } from "@playwright/test";
import { currentGoal, goals, predict, runToEnd } from "./course";
import { expect, test } from "./sai";
import { arriveWith, expectEditor, linkTo, openShelf, savedText, untilStored } from "./saved";
import { clock, lastOutput, press, run, showTab, toast } from "./workbench";

const LONG = {
  files: { "a.yaml": "# 긴 실행의 파일" },
  steps: [...Array(500).fill({ run: "git status" }), { wait: "7s" }],
};

/** From the next load, timers stand still and each look at the time costs 1 ms. So work waits part way on any machine. */
async function holdBetweenSlices(page: Page): Promise<void> {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.addInitScript(() => {
    let now = 0;
    Date.now = () => now++;
  });
}

async function arriveWithLongSandbox(page: Page): Promise<void> {
  await holdBetweenSlices(page);
  await arriveWith(page, { "sai:work:sandbox": savedText("sandbox", LONG) });
  await expect(page.getByText("저장해 둔 실행이 길어서")).toBeVisible();
}

test("a link to a long run can be left while it replays", async ({ page }) => {
  await holdBetweenSlices(page);
  await page.goto(linkTo(LONG));
  await expect(page.getByText("링크에 담긴 실행을 재생하는 중입니다")).toBeVisible();
  await page.getByRole("link", { name: "샌드박스" }).click();
  await expect(page.getByRole("heading", { name: "샌드박스" })).toBeVisible();
  await page.clock.resume();
  await expectEditor(page, "apiVersion");
  await expect(await run(page, "kubectl apply -f check.yaml")).toContainText("unchanged");
});

test("a link to a long run opens, keeps what is added, and opens again as it came", async ({ page }) => {
  await holdBetweenSlices(page);
  await page.goto(linkTo(LONG));
  await page.clock.resume();
  await expect(clock(page)).toHaveText("00:07");
  await run(page, "git log");
  await untilStored(page, "git log");
  await page.reload();
  await expect(lastOutput(page)).toContainText("git log");
  await press(page, "받은 그대로 다시 열기");
  await expect(lastOutput(page)).toContainText("git status");
});

test("long saved work says that it is replaying, then opens where it was left", async ({ page }) => {
  await arriveWithLongSandbox(page);
  await expect(page.getByRole("button", { name: "새 파일" })).toBeHidden();
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "kind: Rollout");
    dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  await expect(toast(page)).toContainText("끝난 뒤에 다시 여세요");
  await page.clock.resume();
  await expect(page.getByRole("heading", { name: "샌드박스" })).toBeVisible();
  await expect(clock(page)).toHaveText("00:07");
  await expect(await run(page, "git log")).toContainText("git log");
});

test("long saved work opens its files without waiting, and comes back whole from the shelf", async ({ page }) => {
  await arriveWithLongSandbox(page);
  await press(page, "기다리지 않고 파일만 열기");
  await page.clock.resume();
  await expect(clock(page)).toHaveText("00:00");
  await expectEditor(page, "# 긴 실행의 파일");
  await run(page, "git log");
  await untilStored(page, "git log");
  await press((await openShelf(page)).getByRole("listitem"), "되살리기");
  await expect(clock(page)).toHaveText("00:07");
});

test("a stage's set-up can be left while it plays, and hides the work that was open", async ({ page }) => {
  await holdBetweenSlices(page);
  await page.goto("./#/sandbox");
  await expect(page.getByRole("button", { name: "새 파일" })).toBeVisible();
  await page.goto("./#/lesson/rollback-loop/4");
  await expect(page.getByText("실습을 준비하는 중입니다")).toBeVisible();
  await expect(page.getByRole("button", { name: "새 파일" })).toBeHidden();
  await page.getByRole("link", { name: "샌드박스" }).click();
  await page.clock.resume();
  await expect(await run(page, "kubectl apply -f check.yaml")).toContainText("unchanged");
  await expect(page.locator(".lesson-pane")).toHaveCount(0);
});

test("a long run of a lesson is graded in slices, to the same verdicts", async ({ page }) => {
  await page.goto("./#/lesson/rollback-loop/4");
  await predict(page);
  await runToEnd(page, "sleep 300");
  const [time, verdicts] = [await clock(page).innerText(), await goals(page).allInnerTexts()];
  await holdBetweenSlices(page);
  await page.reload();
  // One slice at a time, until the replay is over.
  await expect
    .poll(() => page.clock.runFor(1).then(() => clock(page).allInnerTexts()), { intervals: [0] })
    .toEqual([time]);
  await expect(currentGoal(page)).toContainText("채점 중");
  await page.clock.resume();
  await expect.poll(() => goals(page).allInnerTexts()).toEqual(verdicts);
});

test("two long branches are compared in slices", async ({ page }) => {
  await holdBetweenSlices(page);
  await page.goto(linkTo(LONG, { steps: [{ run: "git log" }] }));
  await page.clock.resume();
  await expect(clock(page)).toHaveText("00:07");
  await page.clock.pauseAt(Date.now() + 600_000);
  await showTab(page, "비교");
  await expect(page.getByText("두 분기를 재생해서 비교하는 중입니다")).toBeVisible();
  await page.clock.resume();
  await expect(page.getByRole("table", { name: "두 분기의 비교" })).toBeVisible();
});
