// Links, the 열기 box, and export and import.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { dist } from "../../web/tools/files";
import { expect, test } from "./sai";
import {
  dialog,
  dropFile,
  expectEditor,
  exportedText,
  linkTo,
  openDialog,
  openShelf,
  paste,
  shareLink,
  unpacked,
  untilStored,
} from "./saved";
import {
  clock,
  lastOutput,
  lastReason,
  newFile,
  nextChange,
  press,
  run,
  setEditorText,
  showTab,
  stepOnce,
} from "./workbench";

const SANDBOX = "./#/sandbox";

test("a link opens at the same step, and leaves the receiver's work alone", async ({ page, browser, baseURL }) => {
  const sender = await browser.newPage({ baseURL });
  await sender.goto(SANDBOX);
  await run(sender, "kubectl argo rollouts set image web app=web:v2");
  for (let presses = 0; presses < 4; presses++) await nextChange(sender);
  for (let presses = 0; presses < 3; presses++) await stepOnce(sender);
  await sender.getByRole("slider").press("ArrowLeft");
  const reason = await lastReason(sender).innerText();
  await setEditorText(sender, "# 보낸 사람의 글");
  const [time, step] = [await clock(sender).innerText(), await sender.getByRole("slider").inputValue()];
  const link = await shareLink(sender);
  await sender.close();

  await page.goto(SANDBOX);
  await setEditorText(page, "# 받는 사람의 글");
  await page.goto(link);
  await expect(page.getByText("보낸 사람이 보던 시점에서 열었습니다")).toBeVisible();
  await expect(clock(page)).toHaveText(time);
  await expect(page.getByRole("slider")).toHaveValue(step);
  await expect(lastReason(page)).toHaveText(reason);
  await expectEditor(page, "# 보낸 사람의 글");

  await setEditorText(page, "# 받아서 고친 글");
  await page.goBack();
  await page.reload();
  await expectEditor(page, "# 받는 사람의 글");
  await page.goForward();
  await expectEditor(page, "# 받아서 고친 글");
  await expect(page.getByText("내가 이어서 하던 작업입니다")).toBeVisible();
  await press(page, "받은 그대로 다시 열기");
  await expectEditor(page, "# 보낸 사람의 글");
  await page.reload();
  await expect(page.getByText("보낸 사람이 보던 시점에서 열었습니다")).toBeVisible();
  await expect(lastReason(page)).toHaveText(reason);

  await page.goto(SANDBOX);
  await press((await openShelf(page)).getByRole("listitem").filter({ hasText: "공유받은 실행" }), "되살리기");
  await expectEditor(page, "# 받아서 고친 글");
});

test("a link lists what it holds, and holds no Secret value, deleted file or query", async ({ page }) => {
  await page.goto("./?token=mine#/sandbox");
  await newFile(page, "company.yaml", "# 사내 호스트");
  await press(page, "파일 지우기");
  await newFile(page, "secret.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {pw: hunter2}");
  await run(page, "kubectl apply -f secret.yaml");
  const contents = (await openDialog(page, "공유")).getByRole("region", { name: "링크에 담기는 것" });
  await expect(contents).toContainText("check.yaml, secret.yaml, web.yaml");
  await expect(contents).toContainText("Secret 값 1개");
  await press(dialog(page, "공유"), "닫기");
  const link = await shareLink(page);
  expect(link.split("#")[0]).toMatch(/^http:.*\/class\/sai\/$/);
  expect(unpacked(link)).not.toMatch(/hunter2|사내|company/);
  await page.goto(link);
  await expect(await run(page, "kubectl get secret db")).toContainText(/db\s.*\b1\s/);
});

test("a link made from sai.html names no path, and opens in the 열기 box", async ({ page }) => {
  await page.goto(`${pathToFileURL(`${dist}/sai.html`)}#/sandbox`);
  await setEditorText(page, "# 파일에서 보낸 글");
  const link = await shareLink(page);
  expect(link).toMatch(/^#\/s\//);
  await page.goto(SANDBOX);
  await paste(page, link);
  await expectEditor(page, "# 파일에서 보낸 글");
});

test("a dropped export, link or pack is opened as what it is", async ({ page }) => {
  const fixture = (name: string) => readFileSync(`lessons/tests/saved/fixtures/${name}`, "utf8");
  await page.goto(SANDBOX);
  await dropFile(page.getByRole("heading", { name: "샌드박스" }), "sai.txt", fixture("export-1.txt"));
  await expect(dialog(page, "열기")).toContainText("수강생 1");
  await dropFile(dialog(page, "열기"), "link.txt", `링크입니다.\n${fixture("link-1.txt")}`);
  await expectEditor(page, "# 쓰다 만 글");
  const buffer = Buffer.from(fixture("release-1/my-pack.saipack"));
  const box = await openDialog(page, "열기");
  await box.getByLabel("파일 고르기").setInputFiles({ name: "my.saipack", mimeType: "text/plain", buffer });
  await expect(page.getByText("묶음을 열었습니다")).toBeInViewport({ timeout: 60_000 });
  await paste(page, "my-pack １－１");
  await expect(page).toHaveURL(/my-pack.first-canary\/1$/);
});

test("a cut-off link says so, in the address bar and in the 열기 box", async ({ page }) => {
  await page.goto(SANDBOX);
  const cut = (await shareLink(page)).slice(0, -40);
  const box = await paste(page, cut);
  await expect(box.getByRole("alert")).toContainText("내용이 중간에 잘렸습니다");
  await press(box, "닫기");
  await page.goto(cut);
  await expect(page.getByRole("alert")).toContainText("링크를 열 수 없습니다. 내용이 중간에 잘렸습니다");
});

test("the 열기 box takes another laptop's link, and refuses what it does not know", async ({ page }) => {
  await page.goto(SANDBOX);
  const fragment = readFileSync("lessons/tests/saved/fixtures/link-1.txt", "utf8").split("#")[1];
  await paste(page, `file:///C:/바탕 화면/sai.html#${fragment}`);
  await expectEditor(page, "# 쓰다 만 글");
  await expect((await paste(page, "99-9")).getByRole("alert")).toContainText("알 수 없는 코드입니다");
});

test("an exported file opens on another computer, and what it replaces is shelved", async ({
  page,
  browser,
  baseURL,
}) => {
  const first = await browser.newPage({ baseURL });
  await first.goto(SANDBOX);
  await setEditorText(first, "# 집에서 한 작업");
  const exporting = await openDialog(first, "내보내기");
  await exporting.getByLabel("이름", { exact: true }).fill("수강생 1");
  await exporting.getByRole("radio", { name: "전체 백업" }).check();
  const downloading = first.waitForEvent("download");
  await press(exporting, "전체 백업 내려받기");
  const file = await downloading;
  const buffer = readFileSync(await file.path());
  expect(file.suggestedFilename()).toBe("sai-backup-수강생-1.txt");
  await expect(exporting.getByLabel("이 글을 보관하세요")).toHaveValue(buffer.toString());
  await first.close();

  await page.goto(SANDBOX);
  await setEditorText(page, "# 회사에서 한 작업");
  const box = await openDialog(page, "열기");
  await box
    .getByLabel("파일 고르기")
    .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("a") });
  await expect(box.getByRole("alert")).toContainText("사이에서 내보낸 내용이 아닙니다");
  await box.getByLabel("파일 고르기").setInputFiles({ name: "b.txt", mimeType: "text/plain", buffer });
  await expect(box).toContainText("수강생 1");
  await press(box, "가져오기");
  await expectEditor(page, "# 집에서 한 작업");
  await press(await openShelf(page), "되살리기");
  await expectEditor(page, "# 회사에서 한 작업");
});

test("markup in a link, a file, a command or a name stays text", async ({ page }) => {
  const markup = "<i class=planted>x</i>";
  const manifest = {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "Workflow",
    metadata: { name: "job", annotations: { note: markup } },
    spec: {
      entrypoint: "say",
      templates: [{ name: "say", container: { image: markup, command: ["echo", markup] } }],
    },
  };
  const steps = [{ run: "kubectl create -f job.yaml" }, { wait: "20s" }, { run: `kubectl get '${markup}'` }];
  const files = { "job.yaml": JSON.stringify(manifest), [markup]: markup };
  await page.goto(linkTo({ title: markup, world: { images: { [markup]: { errorRate: 0.5 } } }, files, steps }));
  await expect(lastOutput(page)).toContainText(markup);
  const planted = page.locator(".planted");
  for (const tab of ["그림", "오브젝트", "비교", "타임라인", "환경"] as const) {
    await showTab(page, tab);
    await expect(planted).toHaveCount(0);
  }
  await newFile(page, "bad.yaml", `kind: ${markup}`);
  await run(page, "kubectl apply -f bad.yaml");
  await expect(await paste(page, await exportedText(page, markup))).toContainText(markup);
  await expect(planted).toHaveCount(0);
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the dialogs, ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.goto(SANDBOX);
    await setEditorText(page, "# 보관함에 갈 작업");
    await press(page, "새로 시작");
    await untilStored(page, "보관함에 갈 작업");
    const opens = (["열기", "공유", "내보내기"] as const).map((name) => () => openDialog(page, name));
    for (const open of [...opens, () => openShelf(page)]) {
      const box = await open();
      await expect(box.locator(".stack").first()).toBeVisible();
      const { violations } = await new AxeBuilder({ page }).include("dialog[open]").analyze();
      expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
      await press(box, "닫기");
    }
  });
}

test("a stage code opens its stage, and back and forward work", async ({ page }) => {
  await page.goto(SANDBOX);
  await paste(page, " 1-2 ");
  await expect(page).toHaveURL(/#\/lesson\/no-controller\/2$/);
  const stage = page.getByRole("navigation", { name: "이 레슨의 실습" }).getByRole("link").nth(1);
  await expect(stage).toHaveAttribute("aria-current", "step");
  await page.goBack();
  await expect(page.getByRole("heading", { name: "샌드박스" })).toBeVisible();
  await page.goForward();
  await expect(stage).toHaveAttribute("aria-current", "step");
});
