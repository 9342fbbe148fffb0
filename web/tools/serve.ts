// serve PORT: serves dist/ until interrupted.
import { dist } from "./files";
import { serve } from "./server";

const port = Number(process.argv[2]);
try {
  const { url } = await serve(dist, { port });
  console.log(`Sai is at ${url} (Ctrl+C stops it)`);
} catch (error) {
  console.error(`Cannot serve on port ${port} (${error}). Name another: cargo xtask serve ${port + 1}`);
  process.exitCode = 1;
}
