// The transport, the timeline and "왜?".
import { expect, test } from "./sai";
import * as w from "./workbench";

test.beforeEach(({ page }) => w.openSandbox(page));

test("one reconcile shows who woke, what it saw and what it wrote, and is announced", async ({ page }) => {
  await w.releaseBadImage(page);
  await w.stepOnce(page);
  await expect(w.lastReason(page)).toContainText("롤아웃 컨트롤러");
  await expect(page.getByRole("status", { name: "실행 결과" })).toContainText("01:00 롤아웃 컨트롤러: ");
  await w.press(page, "자세히");
  const detail = page.getByRole("region", { name: "자세히 보기" });
  await expect(detail).toContainText("Rollout/web 오브젝트가 바뀌어 깨어났습니다");
  await expect(detail).toContainText(/본 것.*spec\.template: web:v2/);
  await expect(detail).toContainText(/만듦\s*ReplicaSet\/web-/);
  await w.press(detail, "깨운 기록으로");
  await expect(detail).toContainText("image: web:v1 → web:v2");
});

test("a ten-minute pause costs one click", async ({ page }) => {
  await w.replaceInEditor(page, "web:v1", "web:v3");
  await w.apply(page);
  await w.nextChangeUntil(page, /10분/);
  await expect(w.clock(page)).toHaveText(/^0\d:/);
  await w.nextChange(page);
  await expect(w.clock(page)).toHaveText(/^1\d:/);
});

test("play runs at the chosen speed until it is stopped", async ({ page }) => {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.getByLabel("재생 속도").selectOption("×60");
  await w.press(page, "재생");
  await page.clock.runFor(2_000);
  await w.press(page, "멈춤");
  await expect(w.clock(page)).toHaveText(/^(02:5\d|03:00)$/);
  const stopped = await w.clock(page).innerText();
  await page.clock.runFor(2_000);
  await expect(w.clock(page)).toHaveText(stopped);
});

test("a settled cluster says so", async ({ page }) => {
  await w.nextChange(page);
  await expect(w.toast(page)).toContainText("더 바뀔 것이 없습니다");
});

test("a long run can be cancelled, and its timeline holds only the rows in sight", async ({ page }) => {
  await w.openFile(page, "check.yaml");
  await w.replaceInEditor(page, "interval: 20s\n    count: 5", "interval: 1s\n    count: 80000");
  await w.apply(page);
  await w.openFile(page, "web.yaml");
  await w.replaceInEditor(page, "web:v1", "web:v3");
  await w.apply(page);
  await w.showTab(page, "타임라인");
  await w.press(page, "끝까지");
  const slider = page.getByRole("slider", { name: "되감기" });
  await expect.poll(async () => Number(await slider.inputValue()), { timeout: 60_000 }).toBeGreaterThan(500);
  await w.press(page, "멈춤");
  await expect(page.getByRole("button", { name: "재생", exact: true })).toBeVisible();
  await expect(page.getByText("더 바뀔 것 없음")).toHaveCount(0);
  await expect(page.locator(".step-row[aria-current]")).toBeInViewport();
  expect(await page.locator(".step-row").count()).toBeLessThan(60);
});

test("acting at an earlier step branches, and the first future is still there", async ({ page }) => {
  const slider = page.getByRole("slider", { name: "되감기" });
  const start = await slider.inputValue();
  await w.releaseBadImage(page);
  await w.settle(page);
  await slider.fill(start);
  await expect(w.gapCell(page, "spec.template")).toContainText("v1");
  await w.replaceInEditor(page, "web:v1", "web:v3");
  await w.apply(page);
  await expect(w.toast(page)).toContainText("새 분기");
  await w.settle(page);
  await expect(w.gapCell(page, "요청을 받는 버전")).toContainText("v3");
  await page.getByRole("combobox", { name: "분기", exact: true }).selectOption({ index: 0 });
  await expect(w.gapCell(page, "spec.template")).toContainText("v2");
  expect(await w.editorText(page)).toContain("web:v2");
  await w.press(page, "멈춘 곳으로");
  await expect(w.clock(page)).toHaveText("01:00");
});

test("the timeline folds pod steps, and filters by who and by what", async ({ page }) => {
  await w.showTab(page, "타임라인");
  const rows = page.getByRole("group", { name: "기록" }).getByRole("button");
  await expect(rows.filter({ hasText: "kubelet" })).toHaveCount(0);
  await rows.filter({ hasText: "파드를 띄우고 내리는 조정" }).first().click();
  await expect(rows.filter({ hasText: "kubelet" }).first()).toBeAttached();
  await page.getByLabel("누가 한 일").selectOption("내가 한 일");
  await expect(rows).toHaveText([/apply -f check\.yaml/, /apply -f web\.yaml/]);
  await expect(rows.last().getByText("kubectl apply")).toBeInViewport();
  await page.getByLabel("어느 오브젝트").selectOption("Rollout/web");
  await expect(rows).toHaveText([/apply -f web\.yaml/]);
  await rows.click();
  await expect(w.clock(page)).toHaveText("00:00");
});

test("왜? goes to the step that wrote a field, and on back to the learner's action", async ({ page }) => {
  await w.releaseBadImage(page);
  await w.settle(page);
  const end = await w.clock(page).innerText();
  const yaml = await w.findField(page, "status.abort");
  await w.press(yaml, "왜? status.abort");
  const causes = page.getByRole("region", { name: "왜?" }).getByRole("listitem");
  await expect(causes.first()).toContainText(/롤아웃 컨트롤러.*Failed/);
  await expect(causes.nth(1)).toContainText("failureLimit 2");
  await expect(causes.last()).toContainText("kubectl apply -f web.yaml");
  await expect(yaml.getByRole("button", { name: "왜? status.abort (방금 바뀜)" })).toBeVisible();
  await expect(w.clock(page)).not.toHaveText(end);
  await w.press(page, "묻기 전 시점으로");
  await expect(w.clock(page)).toHaveText(end);
});

test("왜? ends at the abort, and at a revert and its push", async ({ page }) => {
  const why = page.getByRole("region", { name: "왜?" });
  const causes = why.getByRole("listitem");
  await w.replaceInEditor(page, "web:v1", "web:v3");
  await w.apply(page);
  for (let count = 0; count < 4; count++) await w.nextChange(page);
  await w.run(page, "kubectl argo rollouts abort web");
  await w.settle(page);
  await w.press(await w.findField(page, "status.phase"), "왜? status.phase");
  await expect(causes.last()).toContainText(/rollouts abort web.*이 동작이 없었다면/);
  await expect(why).not.toContainText("kubectl apply");
  await expect(page.getByRole("region", { name: "자세히 보기" })).toContainText(/컨트롤러 기록으로.*내 동작으로/);

  const preset = await page.getByLabel("시작 구성").getByRole("option", { name: /^14/ }).innerText();
  await w.startFrom(page, preset);
  await w.showTab(page, "편집기");
  await w.replaceInEditor(page, "web:v1", "web:v2");
  for (const change of ["git commit -am v2", "git revert HEAD"]) {
    await w.run(page, change);
    await w.run(page, "git push");
    await w.settle(page);
  }
  const image = "spec.template.spec.containers[0].image";
  await w.press(await w.findField(page, image), `왜? ${image}`);
  await expect(why).toContainText("web:v2 → web:v1");
  await expect(causes.nth(-2)).toContainText("git push");
  await expect(causes.last()).toContainText("git revert HEAD");
  await expect(why).not.toContainText("분석");
});

test("shortcuts follow the physical key in Hangul mode, and leave typing alone", async ({ page }) => {
  await w.releaseBadImage(page);
  await page.locator("body").dispatchEvent("keydown", { key: "ㄴ", code: "KeyS" });
  await expect(page.getByText("더 바뀔 것 없음")).toBeVisible();
  await page.keyboard.press("t");
  await expect(w.prompt(page)).toBeFocused();
  const end = await w.clock(page).innerText();
  await page.keyboard.type("b");
  await expect(w.prompt(page)).toHaveValue("b");
  await expect(w.clock(page)).toHaveText(end);
});
