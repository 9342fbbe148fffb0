// Finds the browsers that the tests drive: a setting first, then the PATH, then the usual places.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "@playwright/test";

function find(setting: string, names: string[], places: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env[setting] || [...onPath, ...places].find((file) => existsSync(file));
}

export function findChromium(): string | undefined {
  return find("SAI_CHROMIUM", ["chromium", "google-chrome", "chromium-browser"], [chromium.executablePath()]);
}

export function findFirefox(): string | undefined {
  const places = ["/Applications/Firefox.app/Contents/MacOS/firefox", "C:/Program Files/Mozilla Firefox/firefox.exe"];
  return find("SAI_FIREFOX", ["firefox-esr", "firefox"], places);
}
