// The wasm is split into streams for the download. Every build also checks that its own comes back the same.
import { expect, test } from "@playwright/test";
import { join } from "../../web/packing/join";
import { split } from "../../web/packing/split";

function leb(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...leb(value >> 7)];
}

const sized = (bytes: number[]) => [...leb(bytes.length), ...bytes];

/** A module of functions without results, each with one i32 local, over one memory and one global. */
function moduleOf(...bodies: number[][]): Uint8Array<ArrayBuffer> {
  const code = bodies.flatMap((body) => sized([1, 1, 0x7f, ...body, 0x0b]));
  return Uint8Array.from([
    ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    ...[1, ...sized([1, 0x60, 0, 0])],
    ...[3, ...sized([bodies.length, ...bodies.map(() => 0)])],
    ...[5, ...sized([1, 0, 1])],
    ...[6, ...sized([1, 0x7f, 1, 0x41, 0, 0x0b])],
    ...[10, ...sized([bodies.length, ...code])],
    ...[0, ...sized([1, 0x61, 0xf0, 0x0b])],
  ]);
}

test("bodies of every length and operands that look like opcodes come back the same", () => {
  const frame = [0x23, 0, 0x41, 16, 0x6b, 0x22, 0, 0x20, 0, 0x28, 2, 0x0b, 0x36, 2, 0xf0, 1];
  const address = [0x41, 0x80, 0x80, 0xc0, 0, 0x1a];
  const wide = [0x42, ...Array(9).fill(0xf1), 0x7f, 0x1a, 0x44, ...Array(8).fill(0x0b), 0xfc, 2, 0x1a];
  const branches = [0x02, 0x40, 0x03, 0x40, 0x41, 0x0b, 0x0e, 2, 0, 1, 2, 0x0b, 0x0b];
  const copy = [0x20, 0, 0x20, 0, 0x41, 4, 0xfc, 10, 0, 0];
  // Around the lengths at which the length itself takes another byte.
  const padded = [0, 123, 124, 16_379, 16_380].map((count) => Array(count).fill(0x01));
  const module = moduleOf([...frame, ...address, ...wide, ...branches, ...copy], ...padded, copy);
  expect(WebAssembly.validate(module)).toBe(true);
  expect(join(split(module))).toEqual(module);
});

test("an unknown instruction stops the build, and names the remedy", () => {
  expect(() => split(moduleOf([0xfd, 12]))).toThrow("Opcode 0xfd is missing from web/packing/walk.ts");
});
