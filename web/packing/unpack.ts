// The site's wasm travels split into streams, as one xz file. Only the build that wrote it ever reads it.
import xz from "xz-decompress";
import { join } from "./join";

/** Decompresses as the bytes arrive. Rejects a file that is cut short or changed, by xz's checksum. */
export async function unpack(packed: ReadableStream<Uint8Array>): Promise<Uint8Array<ArrayBuffer>> {
  return join(new Uint8Array(await new Response(new xz.XzReadableStream(packed)).arrayBuffer()));
}
