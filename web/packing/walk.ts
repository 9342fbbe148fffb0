// The one reading of a wasm module that splitting and joining share: which stream each byte belongs to.
//
// Code compresses badly because opcodes, local indices and offsets alternate byte by byte. Apart, each kind repeats.

/** Every section but the code: mostly text. */
export const SECTIONS = 0;
/** Opcodes, with the operands that they predict best. */
export const OPCODES = 1;
const BRANCHES = 2;
const LOCALS = 3;
const CONSTANTS = 4;
/** Constants that point into static data. */
const ADDRESSES = 5;
/** Offsets into the function's stack frame, and its size. */
const FRAME_OFFSETS = 6;
/** Offsets from any other pointer. */
const FIELD_OFFSETS = 7;
export const STREAM_COUNT = 8;

export const LOCAL_GET = 0x20;
export const I32_CONST = 0x41;
/** Stands for `local.get` of the frame pointer. Wasm has no opcode of this value, nor of the next. */
export const FRAME_GET = 0xf0;
/** Stands for the opcode of an `i32.const` that is an address. */
export const ADDRESS_CONST = 0xf1;

const HEADER_BYTES = 8;
const CODE_SECTION = 10;
const GLOBAL_GET = 0x23;
const I32_SUB = 0x6b;

/** Moves bytes between a module and its streams, one way or the other. It throws where they run out. */
export interface Carrier {
  isDone(): boolean;
  byte(stream: number): number;
  bytes(stream: number, count: number): void;
  /** The next opcode, as its stream spells it. `frame` is the local that holds the frame pointer, or -1. */
  opcode(frame: number): number;
  /** A function's body is preceded by its length, which the streams leave out. */
  beginBody(): void;
  endBody(): void;
}

export function walk(carrier: Carrier): void {
  carrier.bytes(SECTIONS, HEADER_BYTES);
  while (!carrier.isDone()) {
    const [id, length] = [carrier.byte(SECTIONS), number(carrier, SECTIONS)];
    if (id !== CODE_SECTION) carrier.bytes(SECTIONS, length);
    else for (let left = number(carrier, SECTIONS); left > 0; left--) body(carrier);
  }
}

/** An unsigned LEB128 number. A signed or a 64-bit one is carried whole too, but its value is of no use. */
function number(carrier: Carrier, stream: number): number {
  let value = 0;
  for (let shift = 0; ; shift += 7) {
    const byte = carrier.byte(stream);
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
}

function numbers(carrier: Carrier, stream: number, count: number): void {
  for (let left = count; left > 0; left--) number(carrier, stream);
}

function body(carrier: Carrier): void {
  carrier.beginBody();
  numbers(carrier, OPCODES, 2 * number(carrier, OPCODES));
  let [depth, previous, frame] = [1, 0, -1];
  while (depth > 0) {
    const opcode = carrier.opcode(frame);
    const operand = operands(carrier, opcode, previous);
    // block, loop and if; end; the local.tee that keeps the lowered stack pointer. A wrong guess only costs size.
    if (opcode >= 0x02 && opcode <= 0x04) depth++;
    else if (opcode === 0x0b) depth--;
    else if (opcode === 0x22 && previous === I32_SUB && frame < 0 && operand < 0x80) frame = operand;
    previous = opcode;
  }
  carrier.endBody();
}

/** Carries what follows an opcode. Returns the index of a local, where that is what follows. */
function operands(carrier: Carrier, opcode: number, previous: number): number {
  if (opcode >= LOCAL_GET && opcode <= 0x22) return number(carrier, LOCALS);
  if (opcode === I32_CONST) {
    number(carrier, previous === FRAME_GET || previous === GLOBAL_GET ? FRAME_OFFSETS : CONSTANTS);
  } else if (opcode >= 0x28 && opcode <= 0x3e) {
    // A load or a store: its alignment, then its offset.
    number(carrier, OPCODES);
    number(carrier, previous === FRAME_GET ? FRAME_OFFSETS : FIELD_OFFSETS);
  } else if (opcode === ADDRESS_CONST) number(carrier, ADDRESSES);
  // br and br_if; br_table; f32.const and f64.const.
  else if (opcode === 0x0c || opcode === 0x0d) number(carrier, BRANCHES);
  else if (opcode === 0x0e) numbers(carrier, BRANCHES, number(carrier, OPCODES) + 1);
  else if (opcode === 0x43 || opcode === 0x44) carrier.bytes(OPCODES, opcode === 0x43 ? 4 : 8);
  else {
    const count = opcode === 0xfc ? PREFIXED_OPERANDS[number(carrier, OPCODES)] : OPERANDS[opcode];
    if (count === undefined) throw new Error(`Opcode 0x${opcode.toString(16)} is missing from web/packing/walk.ts`);
    numbers(carrier, OPCODES, count);
  }
  return -1;
}

/** How many numbers follow each of the other opcodes. */
const OPERANDS = Array.from({ length: 0x100 }, (_, opcode): number | undefined => {
  // Arithmetic; unreachable, nop, else, end, return, drop, select, ref.is_null.
  if (opcode >= 0x45 && opcode <= 0xc4) return 0;
  if ([0x00, 0x01, 0x05, 0x0b, 0x0f, 0x1a, 0x1b, 0xd1, FRAME_GET].includes(opcode)) return 0;
  // Blocks, call, globals, tables, the memory's size, i64.const, references.
  if ([0x02, 0x03, 0x04, 0x10, 0x23, 0x24, 0x25, 0x26, 0x3f, 0x40, 0x42, 0xd0, 0xd2].includes(opcode)) return 1;
  // call_indirect, and select with a type.
  return opcode === 0x11 || opcode === 0x1c ? 2 : undefined;
});

/** The same after the prefix 0xfc: saturating conversions, then bulk operations on memory and tables. */
const PREFIXED_OPERANDS = [0, 0, 0, 0, 0, 0, 0, 0, 2, 1, 2, 1, 2, 1, 2, 1, 1, 1];
