// Saved work as a learner handles it, through the top bar's dialogs.
import { deflateSync } from "node:zlib";
import type { Locator, Page } from "@playwright/test";
import { expect } from "./sai";
import { editorText, press } from "./workbench";

export const dialog = (page: Page, name: string): Locator => page.getByRole("dialog", { name, exact: true });
export const notices = (page: Page): Locator => page.getByRole("region", { name: "저장 알림" });

export async function openDialog(page: Page, name: "열기" | "공유" | "내보내기"): Promise<Locator> {
  await press(page.getByRole("banner"), name);
  return dialog(page, name);
}

export async function openShelf(page: Page): Promise<Locator> {
  await press(await openDialog(page, "내보내기"), "보관함");
  return dialog(page, "보관함");
}

/** Puts text in the 열기 box, and presses Enter. */
export async function paste(page: Page, text: string): Promise<Locator> {
  const box = await openDialog(page, "열기");
  await box.getByRole("textbox").fill(text);
  await box.getByRole("textbox").press("Enter");
  return box;
}

/** Saved work as docs/saved-work.md describes it, written without the app. Each scenario is a branch. */
export function savedText(key: string, ...scenarios: object[]): string {
  const branches = scenarios.map((scenario) => ({ scenario: 1, ...scenario }));
  const work = { [key]: { run: { branches, branch: 0 }, drafts: {} } };
  return JSON.stringify({ sai: 1, name: "", progress: {}, packs: [], work });
}

export function linkTo(...scenarios: object[]): string {
  return `./#/s/1.${deflateSync(savedText("link", ...scenarios)).toString("base64url")}.end`;
}

export async function shareLink(page: Page): Promise<string> {
  const box = await openDialog(page, "공유");
  const link = await box.getByLabel("이 실행의 링크").inputValue();
  await press(box, "닫기");
  return link;
}

export async function exportedText(page: Page, name: string): Promise<string> {
  const box = await openDialog(page, "내보내기");
  await box.getByLabel("이름").fill(name);
  const text = await box.getByLabel("이 글을 보내세요").inputValue();
  await press(box, "닫기");
  return text;
}

export const stored = (page: Page): Promise<string> => page.evaluate(() => Object.values(localStorage).join("\n"));

export async function untilStored(page: Page, text: string): Promise<void> {
  await expect.poll(() => stored(page)).toContain(text);
}

export async function expectEditor(page: Page, text: string): Promise<void> {
  await expect.poll(() => editorText(page)).toContain(text);
}

/** Until the service worker holds the whole site. */
export async function untilInstalled(page: Page): Promise<void> {
  await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");
}
