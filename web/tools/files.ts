import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const dist = fileURLToPath(new URL("../../dist", import.meta.url));

/** File contents by path. */
export type Files = Record<string, Buffer>;

export function sha256(content: Buffer | string, encoding: "hex" | "base64" = "hex"): string {
  return createHash("sha256").update(content).digest(encoding);
}
