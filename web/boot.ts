// The page's one script: hands the wasm what it imports, starts it, and says why when that fails.
import init, { abandon, play, salvage } from "sai-wasm";
import { keepOffline } from "./offline";
import { isCrash, showRescue, watchForCrash } from "./rescue";
import { rememberSingleFile } from "./single-file";
import { explain, StartError, wasmSource } from "./wasm-source";

async function start(): Promise<void> {
  if (typeof WebAssembly !== "object") throw new StartError("이 브라우저에서는 WebAssembly가 꺼져 있습니다.");
  Object.assign(globalThis, { saiSingleFile: rememberSingleFile() });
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

start().catch(async (error: unknown) => {
  const cause = await explain(error);
  document.getElementById("fallback")?.classList.add("failed");
  document.getElementById("fallback-status")?.replaceChildren(cause);
});
