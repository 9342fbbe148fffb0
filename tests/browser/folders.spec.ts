import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect, test } from "./sai";
import * as w from "./workbench";

test.beforeEach(({ page }) => w.openSandbox(page));

const config = (name: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;

test("a folder keeps its paths, picked or dropped, and forty files leave the bar calm", async ({ page }, info) => {
  const write = async (path: string, content: string) => {
    await mkdir(dirname(info.outputPath(path)), { recursive: true });
    await writeFile(info.outputPath(path), content);
  };
  for (let n = 0; n < 40; n++) await write(`apps/team-${n % 8}/base/config-${n}.yaml`, config(`config-${n}`));
  await write("apps/logo.png", "\0\0");
  await write(join("repo", ".git", "HEAD"), "ref");
  await write("repo/deploy/dropped.yaml", config("dropped"));

  await page.locator("#folder-picker").setInputFiles(info.outputPath("apps"));
  await expect(w.toast(page)).toContainText(/파일 40개를 열었습니다.*logo\.png/);
  expect(await page.getByRole("tablist", { name: "파일" }).getByRole("tab").count()).toBeLessThan(4);
  await page.getByRole("button", { name: /^파일 \d+개$/ }).click();
  await page.getByLabel("파일 찾기").fill("config-39");
  await w.press(page, "apps/team-7/base/config-39.yaml");
  await expect(w.editor(page)).toContainText("name: config-39");

  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [info.outputPath("repo")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await browser.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
  }
  await expect(w.toast(page)).toContainText(".git/");
  await expect(await w.run(page, "kubectl apply -f deploy/dropped.yaml")).toContainText("configmap/dropped created");
});

test("a pasted piece is wrapped with one press, and kubectl edit opens the editor", async ({ page }) => {
  await w.newFile(page, "piece", "retryStrategy:\nlimit: 2 # 두 번 더\n");
  await w.press(page, "실행되는 예제로 감싸기");
  expect(await w.editorText(page)).toContain("    retryStrategy:\n      limit: 2 # 두 번 더\n");
  await w.apply(page);
  await expect(w.lastOutput(page)).toContainText("created");

  await w.run(page, "kubectl edit rollout web");
  await expect(w.editor(page)).toContainText("# 고친 뒤 적용하면");
  await w.setEditorText(page, (await w.editorText(page)).replace("image: web:v1", "image: web:v2"));
  await w.apply(page);
  await expect(w.lastOutput(page)).toContainText("rollout.argoproj.io/web edited");
});
