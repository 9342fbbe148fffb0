// The page's one script: hands the wasm what it imports, starts it, and says why when that fails.
import init, { abandon, play, salvage } from "sai-wasm";
import { keepOffline } from "./offline";
import { isCrash, showRescue, watchForCrash } from "./rescue";

/** A cause that the visitor can act on, in Korean. */
class StartError extends Error {}

async function wasmSource(): Promise<Response | ArrayBuffer> {
  const inline = document.getElementById("wasm")?.textContent;
  if (inline) return unpack(inline);
  if (location.protocol === "file:") {
    throw new StartError("index.html 파일은 웹 서버에 올려야 열립니다. 더블클릭으로 열려면 sai.html 파일을 쓰세요.");
  }
  const address = document.querySelector<HTMLMetaElement>("meta[name=sai-wasm]")?.content ?? "";
  const response = await fetch(address).catch(() => undefined);
  if (!response?.ok) {
    throw new StartError(`${address} 파일을 받지 못했습니다. 연결을 확인하고 새로 고치세요.`);
  }
  // Compiling while it downloads needs the right type, which not every server sends.
  return response.headers.get("content-type") === "application/wasm" ? response : response.arrayBuffer();
}

/** sai.html carries the wasm gzipped, in base64. */
function unpack(base64: string): Promise<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

async function start(): Promise<void> {
  if (typeof WebAssembly !== "object") throw new StartError("이 브라우저에서는 WebAssembly가 꺼져 있습니다.");
  const wreck = { salvage, abandon };
  watchForCrash(wreck);
  // Before the app starts, so that an update can still mend an app that cannot.
  keepOffline();
  try {
    const { memory } = await init({ module_or_path: await wasmSource() });
    Object.assign(globalThis, { saiSimulator: { play, memory } });
  } catch (error) {
    if (!isCrash(error)) throw error;
    showRescue(wreck, error);
  }
  document.getElementById("fallback")?.remove();
}

start().catch((error: unknown) => {
  document.getElementById("fallback")?.classList.add("failed");
  const cause = error instanceof StartError ? error.message : `WebAssembly를 실행하지 못했습니다. (${error})`;
  document.getElementById("fallback-status")?.replaceChildren(cause);
});
