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

test("a host's policy that forbids WebAssembly is not blamed on the download", async ({ page, baseURL, faults }) => {
  await page.route(`${baseURL}`, async (route) => {
    const headers = { "content-type": "text/html", "content-security-policy": "script-src 'self'" };
    await route.fulfill({ response: await route.fetch(), headers });
  });
  await page.goto("./");
  await expect(page.getByRole("status")).toContainText("WebAssembly를 실행하지 못했습니다");
  expect(faults.splice(0).filter((fault) => !/Content Security Policy/i.test(fault))).toEqual([]);
});

for (const [harm, spoil] of Object.entries<(whole: Buffer) => Buffer>({
  "cut short": (whole) => whole.subarray(0, whole.length >> 1),
  "changed in one bit": (whole) => Buffer.from(whole.map((byte, index) => (index === 5000 ? byte ^ 1 : byte))),
  "replaced by a proxy's page": () => Buffer.from("<html>Blocked</html>"),
  empty: () => Buffer.alloc(0),
})) {
  test(`a download that is ${harm} gets its cause and a remedy`, async ({ page }) => {
    await page.route("**/*.wasm.xz", async (route) => {
      await route.fulfill({ body: spoil(await (await route.fetch()).body()) });
    });
    await page.goto("./");
    await expect(page.getByRole("status")).toContainText(/잘렸거나 바뀌었습니다.*sai\.html/);
  });
}

test("the download shows how far it is", async ({ page }) => {
  // Compiling reads everything and never ends, so the start page stays.
  await page.addInitScript(() =>
    Object.assign(WebAssembly, {
      instantiateStreaming: (wasm: Response) => wasm.arrayBuffer().then(() => new Promise(() => {})),
    }),
  );
  await page.goto("./");
  const bar = page.getByRole("progressbar", { name: "여는 중입니다" });
  await expect(bar).toHaveJSProperty("position", 1);
  expect(Number(await bar.getAttribute("max"))).toBeGreaterThan(1_000_000);
});

test("a host that gives the wasm another type still starts", async ({ page }) => {
  await page.route("**/*.wasm.xz", async (route) =>
    route.fulfill({ response: await route.fetch(), contentType: "text/plain" }),
  );
  await page.goto("./");
  await expect(page.locator(".lesson-pane")).toBeVisible();
});
