// Keeps the unpacked wasm, so that only the first start of a release pays for unpacking.
// Plain HTTP has no cache, and a browser may block or fill it: every start then unpacks.

// The origin may host Sai under several paths.
const cacheName = (): string => `sai-unpacked ${new URL(".", location.href)}`;

export async function unpackedEarlier(address: string): Promise<Response | undefined> {
  try {
    return await caches.match(address, { cacheName: cacheName() });
  } catch {
    return undefined;
  }
}

/** It takes the place of an earlier release's. The address names the content, so a stale one is never read. */
export async function keepUnpacked(address: string, wasm: Uint8Array<ArrayBuffer>): Promise<void> {
  try {
    await caches.delete(cacheName());
    const cache = await caches.open(cacheName());
    await cache.put(address, new Response(wasm, { headers: { "content-type": "application/wasm" } }));
  } catch {
    // The next start tries again.
  }
}
