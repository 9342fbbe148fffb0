// The teacher's page: a class's files, handouts and the progress card.
import { readFileSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { followSolution, predict, stageEnd } from "./course";
import { expect, test } from "./sai";
import { dialog, dropFile, exportedText, question, unpacked } from "./saved";
import { newFile, press, run } from "./workbench";

const MARKUP = '<img src=x onerror="alert(1)">';
const file = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

async function finishAStage(page: Page, before?: () => Promise<void>): Promise<void> {
  await page.goto("./#/lesson/rollback-keeps-template/1");
  await predict(page, "v1으로 돌아가");
  await before?.();
  await followSolution(page);
  await expect(stageEnd(page)).toBeVisible();
}

/** The same export under another name, with some fields of its one record changed. */
function variant(exported: string, name: string, changes: object): string {
  const saved = JSON.parse(unpacked(exported));
  for (const record of Object.values<object>(saved.progress)) Object.assign(record, changes);
  return JSON.stringify({ ...saved, name });
}

test("thirty files become a table, in which only a run that replays is finished", async ({ page }) => {
  await page.goto("./#/sandbox");
  await newFile(page, "company.yaml", "# 사내 호스트");
  await finishAStage(page, async () => {
    await newFile(page, "db.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {pw: hunter2}");
    await run(page, "kubectl apply -f db.yaml");
  });
  const exported = await exportedText(page, "김민수", "진도");
  expect(unpacked(exported)).not.toMatch(/사내|hunter2|db\.yaml/);

  const others = Array.from({ length: 26 }, (_, index) =>
    variant(exported, `학습자 ${index}`, { prediction: { choice: "b" } }),
  );
  const texts = [
    exported,
    variant(exported, "꾸민 사람", { finishedRun: { edition: 1, scenario: "scenario: 1\nsteps: []" } }),
    variant(exported, MARKUP, { hintsUsed: 2 }),
    variant(exported, "=1+1", {}),
    ...others,
  ];

  await page.goto("./#/course");
  await page.getByRole("link", { name: "강사용" }).click();
  const files = [...texts.map((text, index) => file(`${index}.txt`, text)), file(`${MARKUP}.txt`, "메모")];
  await page.getByLabel("학습자가 내보낸 파일").setInputFiles(files);
  const results = page.getByRole("region", { name: "수업 결과" });
  await expect(results.getByRole("status")).toHaveText("30명의 실행을 모두 재생해 보았습니다.");
  await expect(results).toContainText(`${MARKUP}.txt: `);

  const overview = page.getByRole("table", { name: "학습자별 진도" });
  await expect(overview.getByRole("rowheader")).toHaveCount(30);
  await expect(overview.getByRole("row", { name: /^김민수 1 0 0 1 1 \d개 중 1개$/ })).toBeVisible();
  await expect(overview.getByRole("row", { name: /^꾸민 사람 0 1 / })).toBeVisible();
  await expect(overview.getByRole("row", { name: `${MARKUP} 1 0 2` })).toBeVisible();
  await expect(results.locator("img")).toHaveCount(0);
  await expect(page.getByRole("table", { name: "많이 틀린 예측" })).toContainText("30명 중 4명(13%)");

  const download = page.waitForEvent("download");
  await press(page, "학습자별 진도 CSV 내려받기");
  const csv = readFileSync(await (await download).path());
  expect([...csv.subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
  expect(csv.toString()).toContain(`\r\n"'=1+1","1"`);
  expect((await new AxeBuilder({ page }).analyze()).violations.map(({ id }) => id)).toEqual([]);

  await page.getByRole("link", { name: "내 레슨 묶음 열기" }).click();
  await page.getByRole("link", { name: "강사용" }).click();
  await expect(overview.getByRole("rowheader")).toHaveCount(30);

  await page.emulateMedia({ media: "print" });
  const sheet = page.getByRole("region", { name: "학습자별 진도" });
  expect(await sheet.evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0);
  await expect(results.getByRole("button")).toHaveCount(0);
  await page.emulateMedia({ media: "screen" });

  await press(page, "표 비우기");
  await press(question(page, "표를 비울까요?"), "비우기");
  await expect(overview).toHaveCount(0);
  await dropFile(page.getByRole("heading", { name: "강사용" }), "a.txt", exported + exported);
  await expect(overview.getByRole("rowheader")).toHaveText(["김민수"]);
  await press(results, "다른 사람으로 세기");
  await expect(overview.getByRole("rowheader")).toHaveText(["김민수 (1)", "김민수 (2)"]);
});

test("the progress card shows the name and the lessons in large type", async ({ page }) => {
  await finishAStage(page);
  await page.goto("./#/course");
  await page.getByRole("link", { name: "진도 카드" }).click();
  await page.getByRole("textbox", { name: "이름" }).fill("김민수");
  await expect(page.getByRole("img", { name: "12. 자동 롤백이 남기는 것: 하는 중" })).toContainText(/^121\/\d$/);
  const count = page.getByText("완료 0 / 13");
  expect((await count.boundingBox())?.height).toBeGreaterThan(120);
  await expect(page.getByRole("img", { name: /^25\./ })).toBeInViewport({ ratio: 1 });
  await page.getByRole("button", { name: "내보내기" }).click();
  await expect(dialog(page, "내보내기").getByLabel("이름", { exact: true })).toHaveValue("김민수");
});
