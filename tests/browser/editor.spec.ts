import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { expect, test } from "./sai";
import * as w from "./workbench";

const CONFIG = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: notes\n";

test.beforeEach(({ page }) => w.openSandbox(page));

/** Types as a Korean input method does: each syllable grows in place, and is then committed. */
async function compose(page: Page, syllables: string[][]): Promise<void> {
  const browser = await page.context().newCDPSession(page);
  for (const stages of syllables) {
    for (const text of stages) {
      await browser.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
      // Longer than the editor waits before it underlines, so that it gets its chance to interfere.
      await page.waitForTimeout(300);
    }
    await browser.send("Input.insertText", { text: stages.at(-1) ?? "" });
  }
}

const HANGUL = [
  ["ㅎ", "하", "한"],
  ["ㄱ", "그", "글"],
];

test("Hangul is neither doubled nor dropped while the simulation plays", async ({ page }) => {
  await w.releaseBadImage(page);
  const before = await w.editorText(page);
  await w.press(page, "재생");
  await w.editor(page).press("ControlOrMeta+End");
  // Not a comment, so that the line is underlined as it is typed.
  await compose(page, HANGUL);
  await expect(page.locator(".cm-lintRange, .cm-lintPoint").first()).toBeAttached();
  await compose(page, HANGUL);
  expect(await w.editorText(page)).toBe(`${before}한글한글`);

  await w.prompt(page).focus();
  await compose(page, HANGUL);
  await expect(w.prompt(page)).toHaveValue("한글");
  await expect(page.getByRole("button", { name: "멈춤" })).toBeVisible();
  await expect(w.clock(page)).not.toHaveText("01:00");
});

test("the editor says when its text is not what the cluster has", async ({ page }) => {
  await expect(page.getByText("클러스터와 같음")).toBeVisible();
  await w.replaceInEditor(page, "replicas: 5", "replicas: 3");
  await expect(page.getByText("클러스터와 다름")).toBeVisible();
  await expect(page.getByTitle("적용한 내용과 다른 줄")).toHaveCount(1);
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(w.lastOutput(page)).toContainText("web configured");
  await expect(page.getByTitle("적용한 내용과 다른 줄")).toHaveCount(0);
  await w.run(page, "kubectl scale rollout web --replicas=4");
  await expect(page.getByText("클러스터와 다름")).toBeVisible();
});

test("a mistyped field is underlined where it is, also after Hangul and emoji, and can be mended", async ({ page }) => {
  const good = `# 한글 😀 주석\n${await w.editorText(page)}`;
  await w.setEditorText(page, good.replace("setWeight: 20", "setweight: 20"));
  await expect(page.locator(".cm-lintRange-error")).toHaveText("setweight");
  await page.getByRole("list", { name: "파일의 문제" }).getByRole("button").last().click();
  expect(await w.editorText(page)).toBe(good);
});

test("fields are completed, and explained in Korean by pointer and by keyboard", async ({ page }) => {
  await w.editor(page).getByText("replicas", { exact: true }).hover();
  await expect(page.locator(".cm-explanation")).toContainText("원하는 파드 수입니다");
  await page.mouse.move(0, 0);
  await w.replaceInEditor(page, "replicas: 5", "minRea");
  await page.getByRole("option", { name: /minReadySeconds/ }).click();
  await expect(w.editor(page)).toContainText("minReadySeconds:");
  for (let presses = 0; presses < 4; presses++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("F1");
  await expect(page.locator(".cm-explanation")).toContainText("spec.minReadySeconds");
});

test("a new line starts where YAML wants it", async ({ page }) => {
  await w.newFile(page, "typed.yaml", "");
  await page.keyboard.type("steps:\n- name: 1\nargs:\n- 2\n- 3");
  expect(await w.editorText(page)).toBe("steps:\n  - name: 1\n    args:\n      - 2\n      - 3");
});

test("each file keeps its own text and its own undo history", async ({ page }) => {
  await w.replaceInEditor(page, "replicas: 5", "replicas: 7");
  await w.openFile(page, "check.yaml");
  await expect(w.editor(page)).toContainText("kind: AnalysisTemplate");
  await w.openFile(page, "web.yaml");
  await expect(w.editor(page)).toContainText("replicas: 7");
  await w.editor(page).press("ControlOrMeta+z");
  await expect(w.editor(page)).not.toContainText("replicas: 7");
});

test("an opened file may be CP949, and never replaces one of the same name", async ({ page }) => {
  const buffer = Buffer.concat([Buffer.from([0x23, 0x20, 0xc7, 0xd1, 0xb1, 0xdb, 0x0d, 0x0a]), Buffer.from(CONFIG)]);
  const choosing = page.waitForEvent("filechooser");
  await w.press(page, "파일 열기");
  await (await choosing).setFiles({ name: "web.yaml", mimeType: "text/plain", buffer });
  await expect(w.toast(page)).toContainText("web-2.yaml 파일을 열었습니다");
  expect(await w.editorText(page)).toBe(`# 한글\n${CONFIG}`);
  await w.openFile(page, "web.yaml");
  await expect(w.editor(page)).toContainText("kind: Rollout");
});

test("files can be dropped and pasted, and one that is no text is refused by name", async ({ page }) => {
  const drop = async (name: string, content: string) => {
    const dataTransfer = await page.evaluateHandle(
      (file) => {
        const data = new DataTransfer();
        data.items.add(new File([file.content], file.name));
        return data;
      },
      { name, content },
    );
    await w.editor(page).dispatchEvent("drop", { dataTransfer });
  };
  await drop("내 설정.yaml", CONFIG);
  await expect(w.toast(page)).toContainText("내 설정.yaml 파일을 열었습니다");
  await w.apply(page);
  await expect(w.lastOutput(page)).toContainText("configmap/notes created");
  await drop("photo.png", "PNG\0\0\0");
  await expect(w.toast(page)).toContainText("photo.png 파일을 열지 못했습니다");

  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, CONFIG);
  await expect(page.getByRole("tab", { name: "pasted.yaml" })).toHaveAttribute("aria-selected", "true");
});

test("a file is downloaded as the editor shows it, with its text beside the button", async ({ page }) => {
  await w.newFile(page, "notes.yaml", CONFIG);
  await w.press(page, "파일 내려받기");
  await expect(page.getByRole("dialog").getByRole("textbox")).toHaveValue(CONFIG);
  const downloading = page.waitForEvent("download");
  await w.press(page, "notes.yaml 내려받기");
  expect(await readFile(await (await downloading).path(), "utf8")).toBe(CONFIG);
});

test("a deleted file comes back with one rewind, unapplied text included", async ({ page }) => {
  await w.replaceInEditor(page, "replicas: 5", "replicas: 7");
  await w.press(page, "파일 지우기");
  await expect(page.getByRole("tab", { name: "web.yaml" })).toHaveCount(0);
  await w.press(page, "한 번 되감기");
  await expect(w.editor(page)).toContainText("replicas: 7");
});

test("keys, strings and comments are coloured by what they are, and a block of text is not", async ({ page }) => {
  await w.newFile(page, "colours.yaml", '이름: "a # b" # c\nquery: |\n  code: 500\n');
  await expect(w.editor(page).locator(".code-key")).toHaveText(["이름", "query"]);
  await expect(w.editor(page).locator(".code-string")).toHaveText(['"a # b"', "|"]);
  await expect(w.editor(page).locator(".muted")).toHaveText(["# c"]);
});

test("Hangul is composed whole where its colour changes, and where its line wraps", async ({ page }) => {
  await w.newFile(page, "hangul.yaml", `: 1\nb: "${"x".repeat(45)}"`);
  await page.keyboard.press("ArrowLeft");
  await compose(page, [...HANGUL, ...HANGUL]);
  await page.keyboard.press("ControlOrMeta+Home");
  await compose(page, HANGUL);
  expect(await w.editorText(page)).toBe(`한글: 1\nb: "${"x".repeat(45)}한글한글"`);
});

test("a long line wraps, and the open file's tab is in view", async ({ page }) => {
  for (const name of ["x-first-of-several", "y-second-of-several", "z".repeat(90)]) {
    await w.newFile(page, `${name}.yaml`, `query: ${"sum(rate(http_requests_total[1m]))/".repeat(9)}`);
    await expect(page.getByRole("tab", { name })).toBeInViewport({ ratio: 0.99 });
  }
  expect(await page.locator(".cm-scroller").evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});

test("text from Word or Excel is pasted, and the picture beside it is not opened", async ({ page }) => {
  await w.editor(page).press("ControlOrMeta+a");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(async (text) => {
    const canvas = new OffscreenCanvas(8, 8);
    canvas.getContext("2d");
    const parts = { "text/plain": new Blob([text], { type: "text/plain" }), "image/png": await canvas.convertToBlob() };
    await navigator.clipboard.write([new ClipboardItem(parts)]);
  }, "kind: Service");
  await page.keyboard.press("ControlOrMeta+v");
  expect(await w.editorText(page)).toBe("kind: Service");
  await w.prompt(page).press("ControlOrMeta+v");
  await expect(w.prompt(page)).toHaveValue("kind: Service");
  await expect(w.toast(page)).toBeEmpty();
});
