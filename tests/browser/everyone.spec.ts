// Small screens, both themes, keyboards and screen readers.
import { seriousFindings } from "./axe";
import { expect, test } from "./sai";
import * as w from "./workbench";

const SIZES = [
  { name: "a laptop", width: 1366, height: 768 },
  { name: "a laptop at 150% zoom", width: 911, height: 512 },
  { name: "a phone", width: 390, height: 740 },
];

for (const { name, ...viewport } of SIZES) {
  test(`on ${name} the goal, the gap, the controls and the last reason need no scrolling`, async ({ page }) => {
    await page.setViewportSize(viewport);
    await page.goto("./#/lesson/rollback-keeps-template");
    const controls = ["한 번 되감기", "조정 한 번", "다음 변화", "끝까지", "재생"];
    for (const part of [
      page.locator(".goal-now"),
      page.locator(".gap-pane .gap"),
      w.lastReason(page),
      ...controls.map((label) => page.getByRole("button", { name: label, exact: true })),
    ]) {
      await expect(part).toBeInViewport({ ratio: 0.99 });
    }
    const { scrollWidth, scrollHeight } = await page
      .locator("html")
      .evaluate(({ scrollWidth, scrollHeight }) => ({ scrollWidth, scrollHeight }));
    expect({ width: scrollWidth, height: scrollHeight }).toEqual(viewport);
    await expect(page.getByRole("banner").getByText("시뮬레이터").filter({ visible: true })).toHaveCount(1);
  });

  test(`on ${name} a release can be made and stepped to its rollback`, async ({ page }) => {
    await page.setViewportSize(viewport);
    await w.openSandbox(page);
    await w.releaseBadImage(page);
    await w.nextChangeUntil(page, /분석이 Failed/);
    expect(await w.lastReason(page).evaluate((line) => line.scrollHeight - line.clientHeight)).toBeLessThan(3);
    await w.settle(page);
    await expect(w.gapCell(page, "요청을 받는 버전")).toContainText("v1");
  });
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await w.openSandbox(page);
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await w.releaseBadImage(page);
    await w.settle(page);
    await w.replaceInEditor(page, "replicas", "replica");
    await w.apply(page);
    await expect(page.getByRole("list", { name: "파일의 문제" })).toBeVisible();
    expect(await seriousFindings(page), "editor and pictures").toEqual([]);

    await w.showTab(page, "타임라인");
    await w.showTab(page, "오브젝트");
    await w.press(page, "한 번 되감기");
    expect(await seriousFindings(page), "timeline and inspector").toEqual([]);
    await w.press(await w.findField(page, "status.abort"), "왜? status.abort");
    expect(await seriousFindings(page), "왜?").toEqual([]);

    await page.setViewportSize({ width: 390, height: 740 });
    await w.showTab(page, "환경");
    await w.press(page, "메뉴");
    expect(await seriousFindings(page), "world and menu on a phone").toEqual([]);
    await w.press(page, "도움말과 단축키");
    await expect(page.getByRole("dialog")).toContainText("Argo Rollouts v1.9.1");
    expect(await seriousFindings(page), "help").toEqual([]);
  });
}

test("the theme and large type are kept", async ({ page }) => {
  await w.openSandbox(page);
  await w.press(page, "어두운 화면");
  await w.press(page, "큰 글씨");
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(page.locator("html")).toHaveCSS("font-size", "20px");
  await expect(w.lastReason(page)).toBeInViewport({ ratio: 0.99 });
});

test("with reduced motion nothing is animated while the simulation plays", async ({ page }) => {
  await w.openSandbox(page);
  await w.press(page, "재생");
  const animations = () => page.evaluate(() => document.getAnimations().length);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await expect.poll(animations).toBe(0);
  await expect(page.getByRole("button", { name: "멈춤" })).toHaveCSS("transition-duration", "0s");
});

test("the keyboard alone edits, applies, leaves the editor and asks 왜?", async ({ page }) => {
  await w.openSandbox(page);
  await page.keyboard.press("e");
  await expect(w.editor(page)).toBeFocused();
  await w.replaceInEditor(page, "replicas: 5", "replicas: 3");
  for (const key of ["Escape", "Tab"]) await page.keyboard.press(key);
  await expect(page.getByRole("button", { name: "적용", exact: true })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(w.lastOutput(page)).toContainText("web configured");

  await page.getByRole("tab", { name: "그림" }).focus();
  for (const key of ["ArrowRight", "Tab", "Tab"]) await page.keyboard.press(key);
  await page.keyboard.type("spec.replicas");
  for (const key of ["Tab", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("region", { name: "왜?" })).toBeFocused();
  await expect(page.getByRole("region", { name: "왜?" })).toContainText("spec.replicas: 5 → 3");
});
