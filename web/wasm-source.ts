// Finds the app's wasm, however this copy of Sai carries it.
import { XzReadableStream } from "xz-decompress";

const SLICE_MS = 50;
const EMPTY_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

/** A cause that the visitor can act on, in Korean. */
export class StartError extends Error {}

/** The wasm travels as xz, and is compiled as it arrives. */
export async function wasmSource(): Promise<Response> {
  const inline = document.getElementById("wasm")?.textContent;
  const compressed = inline ? fromBase64(inline) : await download();
  const plain = new XzReadableStream(compressed).pipeThrough(inSlices());
  return new Response(plain, { headers: { "content-type": "application/wasm" } });
}

/** A file that is all there would otherwise be decompressed in one task. */
function inSlices(): TransformStream<Uint8Array, Uint8Array> {
  let until = 0;
  return new TransformStream({
    async transform(chunk, onward) {
      onward.enqueue(chunk);
      if (performance.now() < until) return;
      await nextTask();
      until = performance.now() + SLICE_MS;
    },
  });
}

/** Not a timer, which a tab in the background gets only once a second. */
function nextTask(): Promise<unknown> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(undefined);
  });
}

async function download(): Promise<ReadableStream<Uint8Array>> {
  if (location.protocol === "file:") {
    throw new StartError("index.html 파일은 웹 서버에 올려야 열립니다. 더블클릭으로 열려면 sai.html 파일을 쓰세요.");
  }
  const { address, bytes } = announced();
  const response = await fetch(address).catch(() => undefined);
  if (!response?.ok || !response.body) {
    throw new StartError(`${address} 파일을 받지 못했습니다. 연결을 확인하고 새로 고치세요.`);
  }
  return response.body.pipeThrough(progress(bytes));
}

/** Why the wasm did not start, in Korean. */
export async function explain(error: unknown): Promise<string> {
  if (error instanceof StartError) return error.message;
  // If even an empty module is refused, that is the cause, and not the file.
  const runsWasm = await WebAssembly.compile(EMPTY_MODULE).then(Boolean, () => false);
  if (!runsWasm) return `WebAssembly를 실행하지 못했습니다. (${error})`;
  const remedy = announced().address
    ? "새로 고쳐도 같다면 서버에 파일을 다시 올리거나 sai.html 파일을 쓰세요."
    : "파일을 다시 받으세요.";
  return `${announced().address || "sai.html"} 파일이 오는 길에 잘렸거나 바뀌었습니다. ${remedy} (${error})`;
}

/** The build states the size, because a compressing host's Content-Length counts other bytes than we read. */
function announced(): { address: string; bytes: number } {
  const meta = document.querySelector<HTMLMetaElement>("meta[name=sai-wasm]");
  return { address: meta?.content ?? "", bytes: Number(meta?.dataset.bytes) };
}

/** Passes the download on, and moves the start page's bar. */
function progress(bytes: number): TransformStream<Uint8Array, Uint8Array> {
  const bar = document.querySelector("progress");
  if (bar) bar.max = bytes;
  return new TransformStream({
    transform(chunk, onward) {
      if (bar) bar.value += chunk.length;
      onward.enqueue(chunk);
    },
  });
}

function fromBase64(base64: string): ReadableStream<Uint8Array> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Blob([bytes]).stream();
}
