// Saved work as a learner handles it, through the top bar's dialogs.
import { deflateSync, inflateSync } from "node:zlib";
import type { Locator, Page } from "@playwright/test";
import { expect } from "./sai";
import { editorText, press } from "./workbench";

export const dialog = (page: Page, name: string): Locator => page.getByRole("dialog", { name, exact: true });
export const question = (page: Page, name: string): Locator => page.getByRole("alertdialog", { name, exact: true });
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

/** Saved work in format 1, written without the app. Each scenario is a branch. */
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

/** The backup of everything, or the file for the teacher. */
export async function exportedText(page: Page, name: string, kind: "백업" | "진도" = "백업"): Promise<string> {
  const box = await openDialog(page, "내보내기");
  await box.getByLabel("이름", { exact: true }).fill(name);
  await box.getByRole("radio", { name: kind === "백업" ? /^내가 보관할/ : /^강사에게 낼/ }).check();
  const text = await box.getByLabel(kind === "백업" ? "이 글을 보관하세요" : "이 글을 보내세요").inputValue();
  await press(box, "닫기");
  return text;
}

/** The JSON in an export or a link. */
export function unpacked(text: string): string {
  const packed = text.replace(/\s/g, "").match(/\d\.([\w+/-]+)\.end/)?.[1] ?? "";
  return inflateSync(Buffer.from(packed, "base64")).toString();
}

/** Puts text in storage before the app has ever run. */
export async function arriveWith(page: Page, items: Record<string, string>, address = "./#/sandbox"): Promise<void> {
  await page.addInitScript((entries) => localStorage.length || Object.assign(localStorage, entries), items);
  await page.goto(address);
}

/** Takes up all the room that is left. */
export async function fillStorage(page: Page): Promise<void> {
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 64; size >>= 1) {
      try {
        localStorage.setItem(`filler-${size}`, "x".repeat(size));
      } catch {}
    }
  });
}

export async function dropFile(target: Locator, name: string, text: string): Promise<void> {
  const dataTransfer = await target.page().evaluateHandle(
    (file) => {
      const data = new DataTransfer();
      data.items.add(new File([file.text], file.name));
      return data;
    },
    { name, text },
  );
  await target.dispatchEvent("drop", { dataTransfer });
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
