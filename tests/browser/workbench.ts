// The workbench as a learner works it: by what its controls say.
import type { Locator, Page } from "@playwright/test";
import { expect } from "./sai";

type Tab = "레슨" | "안내" | "편집기" | "타임라인" | "환경" | "그림" | "오브젝트" | "비교";

const UNWRAPPED_CHARS = 20;

export const editor = (page: Page): Locator => page.getByRole("textbox", { name: "YAML 편집기" });
export const prompt = (page: Page): Locator => page.getByRole("textbox", { name: "명령", exact: true });
export const lastOutput = (page: Page): Locator => page.locator(".terminal .entry").last();
export const lastReason = (page: Page): Locator => page.locator(".last-reason p");
export const clock = (page: Page): Locator => page.getByRole("timer");
export const toast = (page: Page): Locator => page.getByRole("status", { name: "알림" });

export async function press(within: Page | Locator, name: string): Promise<void> {
  await within.getByRole("button", { name, exact: true }).click();
}

export async function showTab(page: Page, name: Tab): Promise<void> {
  await useTool(page, page.getByRole("tab", { name, exact: true }));
}

/** Clicks a control that the first lessons may hold back. */
async function useTool(page: Page, tool: Locator): Promise<void> {
  const showAll = page.getByRole("button", { name: "모든 도구 보기" });
  await tool.or(showAll).first().waitFor();
  if (!(await tool.isVisible())) await showAll.click();
  await tool.click();
}

export async function openFile(page: Page, name: string): Promise<void> {
  await showTab(page, "편집기");
  await page.getByRole("tablist", { name: "파일" }).getByText(name, { exact: true }).click();
}

export async function newFile(page: Page, name: string, text: string): Promise<void> {
  await showTab(page, "편집기");
  await useTool(page, page.getByRole("button", { name: "새 파일", exact: true }));
  await page.getByLabel("파일 이름").fill(name);
  await press(page, "만들기");
  await setEditorText(page, text);
}

/** The whole text, copied out as a learner would: the editor draws only the lines in sight. */
export async function editorText(page: Page): Promise<string> {
  await selectAll(page);
  return editor(page).evaluate((content) => {
    if (content.querySelectorAll(".cm-line").length === 1 && !content.textContent) return "";
    const clipboardData = new DataTransfer();
    content.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true }));
    return clipboardData.getData("text/plain");
  });
}

export async function setEditorText(page: Page, text: string): Promise<void> {
  await selectAll(page);
  await editor(page).evaluate((content, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    content.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

/** Selects the first `old` with the arrow keys and types over it. */
export async function replaceInEditor(page: Page, old: string, typed: string): Promise<void> {
  const text = await editorText(page);
  expect(text, "the text to replace").toContain(old);
  const lines = text.slice(0, text.indexOf(old)).split("\n");
  await page.keyboard.press("ControlOrMeta+Home");
  for (const line of lines.slice(0, -1)) {
    // On a line that is wrapped, the first End stops at the edge of the editor.
    for (const key of line.length < UNWRAPPED_CHARS ? ["ArrowDown"] : ["End", "End", "ArrowRight"]) {
      await page.keyboard.press(key);
    }
  }
  await repeat(page, "ArrowRight", lines.at(-1)?.length ?? 0);
  await repeat(page, "Shift+ArrowRight", old.length);
  // Typed line breaks would be indented again, so several lines go in at once.
  if (typed.includes("\n")) await page.keyboard.insertText(typed);
  else if (typed) await page.keyboard.type(typed);
  else await page.keyboard.press("Delete");
}

export async function apply(page: Page): Promise<void> {
  await showTab(page, "편집기");
  await press(page, "적용");
}

/** Runs a command, and gives its entry in the terminal. */
export async function run(page: Page, command: string): Promise<Locator> {
  await showTab(page, "편집기");
  await prompt(page).fill(command);
  await prompt(page).press("Enter");
  return lastOutput(page);
}

export const stepOnce = (page: Page): Promise<void> => moveTime(page, "조정 한 번");
export const nextChange = (page: Page): Promise<void> => moveTime(page, "다음 변화");
export const settle = (page: Page): Promise<void> => moveTime(page, "끝까지");

/** Presses 다음 변화 until the last reason matches. */
export async function nextChangeUntil(page: Page, reason: RegExp): Promise<void> {
  for (let presses = 0; presses < 60 && !reason.test(await lastReason(page).innerText()); presses++) {
    await nextChange(page);
  }
  await expect(lastReason(page)).toContainText(reason);
}

async function moveTime(page: Page, button: string): Promise<void> {
  const transport = page.getByRole("region", { name: "시간", exact: true });
  await useTool(page, transport.getByRole("button", { name: button, exact: true }));
  await expect(transport).toHaveAttribute("data-running", "false", { timeout: 90_000 });
}

async function selectAll(page: Page): Promise<void> {
  await showTab(page, "편집기");
  await editor(page).press("ControlOrMeta+a");
}

async function repeat(page: Page, key: string, times: number): Promise<void> {
  for (let done = 0; done < times; done++) await page.keyboard.press(key);
}

/** Opens the sandbox: a healthy canary of five `web:v1` pods, one minute in. */
export async function openSandbox(page: Page): Promise<void> {
  await page.goto("./#/sandbox");
  await expect(clock(page)).toHaveText("01:00");
}

/** Applies `web:v2`, which fails 30% of its requests. */
export async function releaseBadImage(page: Page): Promise<void> {
  await replaceInEditor(page, "web:v1", "web:v2");
  await apply(page);
}

export async function startFrom(page: Page, preset: string): Promise<void> {
  await page.getByLabel("시작 구성").selectOption({ label: preset });
  await press(page, "새로 시작");
}

/** One box of the picture of declaration and behaviour. */
export const gapCell = (page: Page, caption: string): Locator =>
  page.locator(".gap-pane").getByRole("group", { name: caption, exact: true });

/** Narrows the inspected object to one field, and gives the listing. */
export async function findField(page: Page, path: string): Promise<Locator> {
  await showTab(page, "오브젝트");
  await page.getByLabel("필드 찾기").fill(path);
  return page.getByRole("group", { name: "오브젝트의 YAML" });
}
