import { defineConfig } from "@playwright/test";
import tests from "../playwright.config";

// One at a time, so that no benchmark disturbs another.
export default defineConfig({ ...tests, testDir: ".", testMatch: "*.bench.ts", workers: 1, timeout: 600_000 });
