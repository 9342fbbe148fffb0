// Finds the app's wasm, however this copy of Sai carries it.
import { keepUnpacked, unpackedEarlier } from "./packing/cache";
import { unpack } from "./packing/unpack";

const EMPTY_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

/** A cause that the visitor can act on, in Korean. */
export class StartError extends Error {}

export async function wasmSource(): Promise<Response | BufferSource> {
  const inline = document.getElementById("wasm")?.textContent;
  if (inline) return gunzip(inline);
  if (location.protocol === "file:") {
    throw new StartError("index.html 파일은 웹 서버에 올려야 열립니다. 더블클릭으로 열려면 sai.html 파일을 쓰세요.");
  }
  const address = document.querySelector<HTMLMetaElement>("meta[name=sai-wasm]")?.content ?? "";
  return (await unpackedEarlier(address)) ?? download(address);
}

async function download(address: string): Promise<BufferSource> {
  const response = await fetch(address).catch(() => undefined);
  if (!response?.ok || !response.body) {
    throw new StartError(`${address} 파일을 받지 못했습니다. 연결을 확인하고 새로 고치세요.`);
  }
  // A development build is not packed.
  if (!address.endsWith(".packed.wasm")) return response.arrayBuffer();
  const wasm = await unpack(response.body).catch(async () => {
    // The decoder is wasm too. If even an empty module is refused, that is the cause, and not the file.
    await WebAssembly.compile(EMPTY_MODULE);
    const remedy = "새로 고쳐도 같다면 서버에 파일을 다시 올리거나 sai.html 파일을 쓰세요.";
    throw new StartError(`${address} 파일이 오는 길에 잘렸거나 바뀌었습니다. ${remedy}`);
  });
  void keepUnpacked(address, wasm);
  return wasm;
}

/** sai.html carries the wasm gzipped, in base64: it is not downloaded, and the browser unpacks that faster. */
function gunzip(base64: string): Promise<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
