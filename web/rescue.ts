// After a panic the app cannot draw, so this page does: it offers the learner's work and a restart.
import { button, element } from "./dom";

/** The app's exports for this purpose. They touch no signal and no simulator, which may be half changed. */
export interface Wreck {
  /** The panic's message, the export's file name and its text, then each file's name and text. */
  salvage(): string[];
  /** Moves the open work to the shelf, for when opening it is what panics. */
  abandon(): void;
}

/** Whether the wasm stopped half way: by a panic, or out of stack or memory. */
export function isCrash(error: unknown): boolean {
  const overflow = error instanceof Error && /call stack|too much recursion/i.test(error.message);
  return error instanceof WebAssembly.RuntimeError || overflow;
}

export function watchForCrash(wreck: Wreck): void {
  addEventListener("error", ({ error }) => isCrash(error) && showRescue(wreck, error));
  addEventListener("unhandledrejection", ({ reason }) => isCrash(reason) && showRescue(wreck, reason));
}

export function showRescue(wreck: Wreck, error: unknown): void {
  if (document.getElementById("rescue")) return;
  const [message, fileName, exported, ...files] = attempt(wreck.salvage) ?? [];
  const startOver = () => {
    // A link's run is in the address, so it is the address that must go.
    if (location.hash.startsWith("#/s/")) history.replaceState(null, "", "#/");
    else attempt(wreck.abandon);
    location.reload();
  };
  const page = element(
    "main",
    { id: "rescue", className: "site-page stack", tabIndex: -1 },
    element("h1", {}, "사이에 오류가 났습니다"),
    element("p", { role: "alert" }, "사이 자체의 오류입니다. 다시 시작하면 마지막으로 저장된 곳부터 이어집니다."),
    element(
      "div",
      { className: "row" },
      button("다시 시작", () => location.reload(), "primary"),
      ...(fileName && exported ? [button("전체 백업 내려받기", () => download(fileName, exported))] : []),
    ),
    element("p", {}, "다시 시작해도 오류가 나면, 이 화면의 작업만 보관함으로 옮기고 처음부터 시작할 수 있습니다."),
    element("div", {}, button("보관함으로 옮기고 다시 시작", startOver)),
    ...files.flatMap((name, index) => (index % 2 ? [] : [copyBox(name, files[index + 1] ?? "")])),
    ...(exported ? [copyBox("모든 작업의 백업 (‘열기’에 붙여 넣으면 돌아옵니다)", exported)] : []),
    copyBox("오류 내용 (알려 주시면 고치는 데 도움이 됩니다)", message || String(error)),
  );
  // Taking the app out of the page also ends its dialogs, which would leave this page inert.
  document.body.replaceChildren(page);
  page.focus();
}

function attempt<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

function copyBox(label: string, value: string): HTMLElement {
  const box = element("textarea", { value, readOnly: true, rows: 6, onfocus: () => box.select() });
  return element("label", { className: "copy-box" }, element("span", { className: "caption" }, label), box);
}

function download(name: string, text: string): void {
  element("a", { href: URL.createObjectURL(new Blob([text])), download: name }).click();
}
