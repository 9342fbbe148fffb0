// Serves one release from a cache of its own. A release is stored whole or not at all.
declare const self: ServiceWorkerGlobalScope;
/** Filled in by the build: the release's id, and the integrity hash of each of its files. */
declare const RELEASE: { id: string; files: Record<string, string> };

// Caches belong to the origin, which may host Sai under several paths.
const family = `sai ${self.registration.scope} `;
const cacheName = family + RELEASE.id;
const scope = new URL(self.registration.scope);
const page = new URL("index.html", scope).href;
const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(scope.hostname);

async function store(): Promise<void> {
  // The hashes refuse a server that is half way through an upload.
  const requests = Object.entries(RELEASE.files).map(([file, integrity]) => {
    // An asset's name changes with its content, so the copy that the page has just loaded will do.
    const cache = file.startsWith("assets/") ? "default" : "no-cache";
    return new Request(file === "index.html" ? "./" : file, { integrity, cache });
  });
  await (await caches.open(cacheName)).addAll(requests);
}

/** A page loads all that it needs as it starts, so tabs still on an older release do not miss its files. */
async function dropOlder(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  // One of them may be a still newer release that is being stored; that one will tidy up in its turn.
  const { installing, waiting } = self.registration;
  if (!installing && !waiting) await Promise.all(older.map((name) => caches.delete(name)));
  // Release 1 kept several megabytes here.
  await caches.delete(`sai-unpacked ${scope.href}`);
  await self.clients.claim();
}

/** A host redirects the address without its last slash, which is outside our scope. Offline, the browser recalls that. */
async function learnRedirect(): Promise<void> {
  if (scope.pathname !== "/") await fetch(scope.href.slice(0, -1)).catch(() => {});
}

/** A port of this computer passes from one program to the next. When another answers there, Sai gives it up. */
async function otherProgram(request: Request): Promise<Response | undefined> {
  const own = await fetch(page, { cache: "no-store" }).then(
    (index) => index.text(),
    () => "",
  );
  if (own.includes('name="sai-wasm"')) return undefined;
  const response = await fetch(request).catch(() => undefined);
  if (!response) return undefined;
  await Promise.all([self.registration.unregister(), caches.delete(cacheName)]);
  return response;
}

async function answer(request: Request): Promise<Response> {
  const { origin, pathname } = new URL(request.url);
  const address = origin + pathname === page ? scope.href : origin + pathname;
  const stored = await caches.match(address, { cacheName, ignoreVary: true });
  if (!stored) return fetch(request);
  const other = isLocal && request.mode === "navigate" ? await otherProgram(request) : undefined;
  // A browser refuses to show a page that was stored by way of a redirect, but not a copy of it.
  return other ?? (stored.redirected ? new Response(stored.body, stored) : stored);
}

self.addEventListener("install", (event) => event.waitUntil(store().then(learnRedirect)));
self.addEventListener("activate", (event) => event.waitUntil(dropOlder()));
self.addEventListener("message", (event) => event.data === "take-over" && event.waitUntil(self.skipWaiting()));
self.addEventListener("fetch", (event) => event.request.method === "GET" && event.respondWith(answer(event.request)));

export {};
