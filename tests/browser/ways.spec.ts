// A whole lesson in each way of running Sai, with the network cut. The zip and sai.html need a release build.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { firefox, type Page } from "@playwright/test";
import { unzipSync } from "fflate";
import { findFirefox } from "../../web/tools/browsers";
import { dist, sha256, writeFiles } from "../../web/tools/files";
import { serve } from "../../web/tools/server";
import { finishLesson } from "./course";
import { expect, test } from "./sai";
import { openDialog, untilInstalled } from "./saved";
import { press } from "./workbench";

const LESSON = "#/lesson/no-controller";

async function finishAndComeBack(page: Page): Promise<void> {
  await finishLesson(page);
  await page.reload();
  await expect(await openDialog(page, "내보내기")).toContainText("마친 실습 3개");
}

test("the zip works under a sub-path over plain HTTP", async ({ page }, info) => {
  writeFiles(info.outputPath("site"), unzipSync(readFileSync(join(dist, "sai-site.zip"))));
  const server = await serve(info.outputPath("site"), { base: "/교육/argo/" });
  await page.goto(server.url.replace("127.0.0.1", "intranet.test") + LESSON);
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await finishAndComeBack(page);
  await press(page, "글 복사");
  await expect(page.getByText("복사했습니다.")).toBeVisible();
  server.close();
});

test.describe("installed", () => {
  test.use({ serviceWorkers: "allow" });

  test("the site works offline after one visit", async ({ page, context }) => {
    const server = await serve(dist, { base: "/sai/" });
    await page.goto(server.url);
    await untilInstalled(page);
    await page.close();
    server.close();
    await context.setOffline(true);

    const later = await context.newPage();
    await later.goto(`${server.url}index.html?from=bookmark${LESSON}`);
    await finishAndComeBack(later);
  });
});

test("sai.html works alone, from a folder with a Korean name", async ({ page, context }, info) => {
  const folder = info.outputPath("바탕 화면", "아르고 수업");
  writeFiles(folder, { "sai.html": readFileSync(join(dist, "sai.html")) });
  const address = pathToFileURL(join(folder, "sai.html")).href;
  const requested = new Set<string>();
  page.on("request", (request) => requested.add(request.url()));
  await context.setOffline(true);
  await page.goto(address + LESSON);
  await finishAndComeBack(page);
  expect([...requested].filter((url) => !url.startsWith("blob:"))).toEqual([address]);
});

test("a lesson works in Firefox", async ({ siteUrl }) => {
  const executablePath = findFirefox();
  test.skip(!executablePath, "Firefox is not installed");
  // This channel drives an ordinary Firefox over WebDriver BiDi. Playwright 1.65 sends commands that ESR 153 lacks.
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath });
  try {
    const page = await browser.newPage();
    await page.goto(siteUrl + LESSON);
    await finishAndComeBack(page);
  } finally {
    await browser.close();
  }
});

test("index.html opened from disk points to sai.html", async ({ page, faults }) => {
  await page.goto(pathToFileURL(join(dist, "index.html")).href);
  await expect(page.getByRole("status")).toContainText("sai.html 파일을 쓰세요");
  // A browser may log that it will not read the manifest or the wasm from disk.
  expect(faults.splice(0).filter((fault) => !/manifest|\.wasm\.xz. from origin|ERR_FAILED/i.test(fault))).toEqual([]);
});

for (const way of ["site", "sai.html"]) {
  test(`the policy of ${way} stops other origins and planted scripts`, async ({ page, faults }) => {
    const other = await serve(dist);
    await page.goto(way === "site" ? "./" : pathToFileURL(join(dist, way)).href);
    await expect(page.locator("#fallback")).toHaveCount(0);
    const refused = await page.evaluateHandle((url) => {
      const directives: string[] = [];
      document.addEventListener("securitypolicyviolation", (event) => directives.push(event.effectiveDirective));
      fetch(url).catch(() => undefined);
      new Image().src = `${url}icon.svg`;
      document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
      return directives;
    }, other.url);
    const directives = async () => (await refused.jsonValue()).sort();
    await expect.poll(directives).toEqual(["connect-src", "img-src", "script-src-elem"]);
    await expect(page).not.toHaveTitle("ran");
    expect(faults.splice(0).join()).toContain("Content Security Policy");
    other.close();
  });
}

test("the checksums hold, and the licences travel with every copy", () => {
  const zip = unzipSync(readFileSync(join(dist, "sai-site.zip")));
  const inZip = (name: string) => Buffer.from(zip[name] ?? []);
  const inDist = (name: string) => readFileSync(join(dist, name));
  for (const [read, main] of [
    [inDist, "sai.html"],
    [inZip, "index.html"],
  ] as const) {
    const sums = [...`${read("SHA256SUMS")}`.matchAll(/(\w+) {2}(.+)/g)].map(([, sum, name = ""]) => ({ sum, name }));
    expect(sums.map(({ name }) => name)).toContain(main);
    for (const { sum, name } of sums) expect(sha256(read(name)), name).toBe(sum);
  }
  for (const copy of [inZip("THIRD-PARTY-LICENSES.txt"), inDist("sai.html")]) {
    for (const library of [/^leptos [\d.]+ \(MIT\)/m, /^@codemirror\/view [\d.]+ \(MIT\)/m]) {
      expect(library.test(copy.toString()), String(library)).toBe(true);
    }
  }
});
