import { mkdir, readFile, writeFile } from "node:fs/promises";
import { seriousFindings } from "./axe";
import { runToEnd } from "./course";
import { expect, test } from "./sai";
import { dialog, dropFile, shareLink, stored, untilStored } from "./saved";
import * as w from "./workbench";

test.beforeEach(({ page }) => w.openSandbox(page));

const SECRET = "aHVudGVyMi1mcm9tLXByb2Q=";

/** The dump inside a recording, with a Secret among its items. */
async function dump(name: string): Promise<string> {
  const recording = await readFile(`tests/recordings/resume/${name}.yaml`, "utf8");
  const block = /^ {2}dump\.yaml: \|\n((?: {4}.*\n|\n)+)/m.exec(recording)?.[1] ?? "";
  const annotations = `{kubectl.kubernetes.io/last-applied-configuration: '{"data":{"password":"${SECRET}"}}'}`;
  const metadata = `{name: db, namespace: default, uid: u1, resourceVersion: '1', annotations: ${annotations}}`;
  const secret = `- apiVersion: v1\n  kind: Secret\n  metadata: ${metadata}\n  data: {password: ${SECRET}}\n`;
  return block.replaceAll(/^ {4}/gm, "").replace(/^items:\n/m, `items:\n${secret}`);
}

test("a dropped folder is rehearsed, mended from a finding and rehearsed again", async ({ page }, info) => {
  await mkdir(info.outputPath("shop"));
  await writeFile(info.outputPath("shop/web.yaml"), await readFile("tests/rehearsal/spring-unfiltered.yaml"));
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [info.outputPath("shop")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await browser.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
  }
  await expect(w.editor(page)).toContainText("http_server_requests_seconds_count");

  await w.press(page, "리허설");
  const report = dialog(page, "리허설");
  await expect(report.getByRole("status")).toHaveText("오류율이 25%보다 낮은 버전은 그대로 승격됩니다.");
  await expect(report.locator("[data-trial=errors]")).toContainText("자동 롤백");
  await expect(report.locator("[data-trial=slow]")).toContainText("승격");
  expect(await seriousFindings(page)).toEqual([]);

  const diluted = report.locator("[data-finding=diluted-query]");
  await expect(diluted).toContainText("shop/web.yaml:25");
  await expect(diluted.getByRole("link")).toHaveAttribute("href", "#/lesson/unfiltered-query");
  await w.press(diluted, "이렇게 고치고 다시 리허설");
  await expect(report.getByRole("status")).toHaveText(/오류율이 [56]%보다/);
  await expect(diluted).toHaveCount(0);

  const download = page.waitForEvent("download");
  await w.press(report, "Markdown으로 저장");
  expect(await readFile(await (await download).path(), "utf8")).toContain("| 요청의 50%가 실패하는 버전 | 자동 롤백 |");

  await w.press(report.locator("[data-trial=errors]"), "보기");
  await expect(await w.run(page, "kubectl argo rollouts get rollout web")).toContainText("RolloutAborted");
});

test("a dropped dump says what it waits for, and its Secret reaches neither storage nor a link", async ({ page }) => {
  await dropFile(w.editor(page), "prod.yaml", await dump("bad-image"));
  await expect(w.toast(page)).toContainText("Secret의 값과 어노테이션은 저장하지 않고 지웠습니다");

  await w.press(page, "무엇을 기다리는지 보기");
  const report = dialog(page, "덤프 진단");
  await expect(report.getByRole("status")).toContainText("web:missing 파드 1개가 ImagePullBackOff");
  await expect(report.locator("[data-future=abort]")).toContainText("Degraded");
  await expect(report.locator("[data-future=undo]")).toContainText("Healthy");
  expect(await seriousFindings(page)).toEqual([]);

  await w.press(report, "이 상태에서 이어 하기");
  await expect(await w.run(page, "kubectl get pods")).toContainText("web-6f78469fb7-sqmmj");
  await untilStored(page, "web-6f78469fb7-sqmmj");
  expect(await stored(page)).not.toContain(SECRET);

  await page.reload();
  await expect(await w.run(page, "kubectl get rollout web -o jsonpath={.status.stableRS}")).toContainText("85ff667fc8");
  await page.goto(await shareLink(page));
  const secret = await w.run(page, "kubectl get secret db -o yaml");
  await expect(secret).toContainText("password");
  await expect(secret).not.toContainText(SECRET);
});

test("a pasted dump loses its Secret in the editor too", async ({ page }) => {
  await w.newFile(page, "pasted", await dump("paused"));
  await expect(w.toast(page)).toContainText("지웠습니다");
  await expect.poll(() => w.editorText(page)).not.toContain(SECRET);
  await untilStored(page, "web-794b4b7d9f");
  expect(await stored(page)).not.toContain(SECRET);
});

test("the query box draws a query over time, and asks what an unknown counter counts", async ({ page }) => {
  await runToEnd(page, "sleep 120");
  await w.showTab(page, "환경");
  await w.press(page, "조회");
  await expect(page.locator(".query-result")).toContainText('{version="v1"} 지금 100');

  await page.getByLabel("PromQL 쿼리").fill('sum(rate(orders_total{result="success"}[1m]))');
  await w.press(page, "조회");
  await w.press(page, "지표의 뜻 정하기");
  await w.press(dialog(page, "환경에 정해 두기"), "정하기");
  await expect(page.locator(".query-result")).toContainText("지금 100");
});
