// split-wasm MODULE STREAMS: the first half of packing the wasm. xtask then compresses STREAMS.
import { readFileSync, writeFileSync } from "node:fs";
import { split } from "../packing/split";

const [module = "", streams = ""] = process.argv.slice(2);
writeFileSync(streams, split(readFileSync(module)));
