// A new release reaches a learner who has the old one installed.
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { dist, type Files, writeFiles } from "../../web/tools/files";
import { staticSite } from "../../web/tools/pages";
import { serve } from "../../web/tools/server";
import { test as base, expect } from "./sai";
import { expectEditor, untilInstalled } from "./saved";
import { press, setEditorText } from "./workbench";

const test = base.extend<{ host: { url: string; upload(files: Files): void } }>({
  host: async ({ page }, use, info) => {
    const folder = info.outputPath("host");
    cpSync(dist, folder, { recursive: true });
    const server = await serve(folder, { base: "/sai/" });
    await page.goto(`${server.url}#/sandbox`);
    await untilInstalled(page);
    await use({ url: server.url, upload: (files) => writeFiles(folder, files) });
    server.close();
    rmSync(folder, { recursive: true });
  },
});
test.use({ serviceWorkers: "allow" });

/** The same app, with a mark in both its script and its styles. */
function nextRelease(): Files {
  const asset = (ending: string, added = "") => {
    const name = readdirSync(join(dist, "assets")).find((file) => file.endsWith(ending)) ?? "";
    return Buffer.concat([readFileSync(join(dist, "assets", name)), Buffer.from(added)]);
  };
  return staticSite({
    script: asset(".js", ';document.documentElement.dataset.release="new"'),
    styles: asset(".css", ":root{--release:new}"),
    wasm: asset(".wasm.xz"),
  });
}

/** Which release the page's script and its styles came from. */
function releases(page: Page): Promise<string[]> {
  return page.evaluate(() => {
    const root = document.documentElement;
    return [root.dataset.release, getComputedStyle(root).getPropertyValue("--release")].map((mark) => mark || "old");
  });
}

/** Has the browser look for an update now, and waits until it has stored or refused it. */
function lookForUpdate(page: Page): Promise<string | undefined> {
  return page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing ?? registration.waiting;
    if (worker?.state === "installing") await new Promise((done) => worker.addEventListener("statechange", done));
    return worker?.state;
  });
}

const offer = (page: Page) => page.getByRole("complementary", { name: "업데이트" });

test("an update is offered, never forced, and keeps the work", async ({ page, context, host }) => {
  await expect(offer(page)).toHaveCount(0);
  await setEditorText(page, "# 업데이트 전의 글");
  host.upload(nextRelease());
  await lookForUpdate(page);
  await press(offer(page), "나중에");
  await page.reload();
  await expectEditor(page, "# 업데이트 전의 글");
  expect(await releases(page)).toEqual(["old", "old"]);

  const busy = await context.newPage();
  await busy.goto(`${host.url}#/sandbox`);
  await expect(offer(busy)).toBeVisible();
  await Promise.all([page.waitForEvent("load"), press(offer(page), "지금 업데이트")]);
  await expectEditor(page, "# 업데이트 전의 글");
  expect(await releases(page)).toEqual(["new", "new"]);
  expect(await releases(busy)).toEqual(["old", "old"]);
  const kinds = (await page.evaluate(() => caches.keys())).map((name) => name.split(" ")[0]);
  expect(kinds.sort()).toEqual(["sai"]);
});

test("a half-uploaded release is refused, and the old one goes on whole", async ({ page, host, faults }) => {
  const release = nextRelease();
  const styles = Object.keys(release).find((name) => name.endsWith(".css")) ?? "";
  host.upload({ ...release, [styles]: Buffer.from(":root{") });
  expect(await lookForUpdate(page)).toBe("redundant");
  await page.reload();
  await expectEditor(page, "apiVersion");
  await expect(offer(page)).toHaveCount(0);
  expect(await releases(page)).toEqual(["old", "old"]);

  host.upload(release);
  await expect.poll(() => lookForUpdate(page)).toBe("installed");
  await expect(offer(page)).toBeVisible();
  // The browser logs the refusal.
  expect(faults.splice(0).filter((fault) => !/integrity|fetch|network error/i.test(fault))).toEqual([]);
});
