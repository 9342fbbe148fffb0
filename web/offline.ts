// Installs the service worker where the browser allows one, and offers each update instead of applying it.
import { button, element } from "./dom";

export function keepOffline(): void {
  // sai.html has no manifest and needs no worker; plain HTTP allows none.
  if (!document.querySelector("link[rel=manifest]") || !("serviceWorker" in navigator)) return;
  register().catch((error: unknown) => console.info("Sai will not work offline:", error));
}

async function register(): Promise<void> {
  const registration = await navigator.serviceWorker.register("sw.js", { updateViaCache: "none" });
  const offerIfWaiting = () => {
    if (registration.waiting && registration.active) offerUpdate(registration);
  };
  const watch = () => registration.installing?.addEventListener("statechange", offerIfWaiting);
  registration.addEventListener("updatefound", watch);
  watch();
  offerIfWaiting();
}

function offerUpdate(registration: ServiceWorkerRegistration): void {
  if (document.getElementById("update")) return;
  const accept = () => {
    // Another tab may have accepted already. Only the tab that asks is reloaded.
    const worker = registration.waiting;
    if (!worker) return location.reload();
    worker.addEventListener("statechange", () => worker.state === "activated" && location.reload());
    worker.postMessage("take-over");
  };
  const offer = element(
    "aside",
    { id: "update", className: "site-offer card row", ariaLabel: "업데이트" },
    element("p", { role: "status" }, "사이의 새 버전이 준비되었습니다. 저장된 작업은 그대로 이어집니다."),
    button("지금 업데이트", accept, "small primary"),
    button("나중에", () => offer.remove(), "small"),
  );
  document.body.append(offer);
}
