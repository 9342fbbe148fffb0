import { defineConfig } from "@playwright/test";
import { findChromium } from "./web/tools/browsers";

/** Every test runs with the network cut. Names under .test reach the tests' own servers, as plain HTTP hosts. */
const NO_NETWORK = [
  "--disable-quic",
  "--no-proxy-server",
  "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export default defineConfig({
  testDir: "tests/browser",
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only the second time is reported as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: "list",
  // Generous, because a busy machine must not fail a test. Speed is measured by the benchmarks.
  timeout: 120_000,
  expect: { timeout: 15_000 },
  use: {
    viewport: { width: 1366, height: 768 },
    locale: "ko-KR",
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    // The offline tests allow it; elsewhere it would only copy the site once for every test.
    serviceWorkers: "block",
    launchOptions: { executablePath: findChromium(), args: NO_NETWORK },
  },
});
