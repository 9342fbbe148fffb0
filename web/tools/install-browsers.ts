// Installs what the browser tests lack. Chromium is required; without Firefox its one test is skipped.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { findChromium, findFirefox } from "./browsers";

/** Whether it worked is judged by looking again, so a failure only moves on to the next way. */
function attempt(line: string): void {
  console.log(line);
  try {
    execSync(line, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
  } catch {
    console.log("That failed.");
  }
}

/** Without a Hangul font the page has other line breaks than a learner sees. */
function hasKoreanFont(): boolean {
  try {
    return execSync("fc-list :lang=ko", { stdio: "pipe" }).length > 0;
  } catch {
    return false;
  }
}

if (process.getuid?.() === 0 && existsSync("/usr/bin/apt-get")) {
  const packages = { chromium: findChromium, "fonts-noto-cjk": hasKoreanFont, "firefox-esr": findFirefox };
  const missing = Object.entries(packages).filter(([, present]) => !present());
  const apt = "apt-get -qq -o Acquire::Retries=3 -o DPkg::Lock::Timeout=120";
  if (missing.length) attempt(`${apt} update`);
  for (const [name] of missing) attempt(`${apt} install --yes --no-install-recommends ${name} >/dev/null`);
}
if (!findChromium()) attempt("npx playwright install --no-shell chromium");

if (!findFirefox()) console.log("No Firefox: its test will be skipped. Install Firefox, or set SAI_FIREFOX.");
if (!findChromium()) {
  console.error("No Chromium: install Chromium or Chrome (`sudo apt-get install chromium`), or set SAI_CHROMIUM.");
  process.exitCode = 1;
}
