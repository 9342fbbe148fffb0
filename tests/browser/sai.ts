// The `test` of every spec: dist/ is served under a sub-path on a free port, and the page must stay well-behaved.
import { test as base, expect } from "@playwright/test";
import { dist } from "../../web/tools/files";
import { serve } from "../../web/tools/server";

interface Fixtures {
  /** Uncaught errors, console errors and outside requests. A test that provokes one takes it out of this list. */
  faults: string[];
}

/** Nothing but the test's own servers and files. `.test` names are mapped to the loopback address. */
function isOwn(address: string): boolean {
  const { protocol, hostname } = new URL(address);
  return ["file:", "data:", "blob:"].includes(protocol) || hostname === "127.0.0.1" || hostname.endsWith(".test");
}

export const test = base.extend<Fixtures, { siteUrl: string }>({
  siteUrl: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = await serve(dist, { base: "/class/sai/" });
      await use(server.url);
      server.close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ siteUrl }, use) => use(siteUrl),
  faults: [
    async ({ context }, use) => {
      const faults: string[] = [];
      context.on("weberror", (error) => faults.push(`uncaught: ${error.error().stack}`));
      context.on("console", (line) => line.type() === "error" && faults.push(`console: ${line.text()}`));
      context.on("request", (request) => isOwn(request.url()) || faults.push(`outside request: ${request.url()}`));
      await use(faults);
      expect(faults, "errors and outside requests").toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
