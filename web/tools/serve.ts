// serve PORT: serves dist/ until interrupted.
import { dist } from "./files";
import { serve } from "./server";

/** An offline copy would go on answering on this port after the server has ended. This also removes an earlier one. */
const RETIRING_WORKER = "oninstall = () => skipWaiting(); onactivate = () => registration.unregister();";

const port = Number(process.argv[2]);
try {
  const { url } = await serve(dist, { port, instead: { "sw.js": Buffer.from(RETIRING_WORKER) } });
  console.log(`Sai is at ${url} (Ctrl+C stops it)`);
} catch (error) {
  console.error(`Cannot serve on port ${port} (${error}). Name another: cargo xtask serve ${port + 1}`);
  process.exitCode = 1;
}
