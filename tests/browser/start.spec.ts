import { expect, test } from "./sai";

test("the app replaces the static text", async ({ page }) => {
  await page.goto("./");
  await expect(page.locator("#fallback")).toHaveCount(0);
});

test.describe("with scripts blocked", () => {
  test.use({ javaScriptEnabled: false });

  test("static Korean text says what to ask for", async ({ page }) => {
    await page.goto("./");
    await expect(page.getByText("JavaScript와 WebAssembly를 실행할 수 있게 허용해 주세요")).toBeVisible();
  });
});

test("with WebAssembly switched off, the page says so", async ({ page }) => {
  await page.addInitScript(() => Reflect.deleteProperty(globalThis, "WebAssembly"));
  await page.goto("./");
  await expect(page.getByRole("status")).toHaveText("이 브라우저에서는 WebAssembly가 꺼져 있습니다.");
  await expect(page.getByText("IT 담당자에게 이렇게 요청하세요")).toBeVisible();
});
