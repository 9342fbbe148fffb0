// The offline copy on hosts that redirect, and on a port that another program takes over.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { dist } from "../../web/tools/files";
import { serve } from "../../web/tools/server";
import { expect, test } from "./sai";
import { untilInstalled } from "./saved";

test.use({ serviceWorkers: "allow" });

async function listen(answer: RequestListener, port = 0): Promise<{ url: string; close(): void }> {
  const server = createServer(answer);
  await once(server.listen(port, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return { url, close: () => server.close().closeAllConnections() };
}

test("a program that takes over the port is shown, and not Sai", async ({ page }) => {
  const sai = await serve(dist);
  await page.goto(sai.url);
  await untilInstalled(page);
  sai.close();
  const other = await listen((_, response) => response.end("another program"), Number(new URL(sai.url).port));
  await page.goto("about:blank");
  await page.goto(other.url);
  await expect(page.locator("body")).toHaveText("another program");
  expect(await page.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);
  other.close();
});

test("a host that redirects the folder to index.html opens again, also offline", async ({ page }) => {
  const types: Record<string, string> = { html: "text/html", js: "text/javascript", css: "text/css" };
  const host = await listen(({ url = "/" }, response) => {
    if (url === "/") return void response.writeHead(302, { location: "/index.html" }).end();
    const type = types[url.split(".").at(-1) ?? ""] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type }).end(readFileSync(join(dist, url)));
  });
  await page.goto(host.url);
  await untilInstalled(page);
  for (const leave of [() => {}, host.close]) {
    leave();
    await page.goto("about:blank");
    await page.goto(host.url);
    await expect(page.locator(".lesson-pane")).toBeVisible();
  }
});

test("offline, the address opens without its last slash", async ({ page }) => {
  const host = await serve(dist, { base: "/sai/" });
  await page.goto(host.url);
  await untilInstalled(page);
  host.close();
  await page.goto("about:blank");
  await page.goto(host.url.slice(0, -1));
  await expect(page.locator(".lesson-pane")).toBeVisible();
});
