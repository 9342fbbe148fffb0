// From a module to its streams: the module's length and each stream's, in four bytes each, and then the streams.
import { ADDRESS_CONST, type Carrier, FRAME_GET, I32_CONST, LOCAL_GET, OPCODES, STREAM_COUNT, walk } from "./walk";

export function split(module: Uint8Array): Buffer {
  const splitter = new Splitter(module);
  walk(splitter);
  const header = Buffer.alloc(4 * (1 + STREAM_COUNT));
  for (const [index, { length }] of [module, ...splitter.streams].entries()) header.writeUInt32LE(length, 4 * index);
  return Buffer.concat([header, ...splitter.streams.map((stream) => Buffer.from(stream))]);
}

class Splitter implements Carrier {
  readonly streams = Array.from({ length: STREAM_COUNT }, (): number[] => []);
  private at = 0;

  constructor(private readonly module: Uint8Array) {}

  isDone(): boolean {
    return this.at === this.module.length;
  }

  byte(stream: number): number {
    return this.put(stream, this.take());
  }

  bytes(stream: number, count: number): void {
    for (let left = count; left > 0; left--) this.byte(stream);
  }

  opcode(frame: number): number {
    const opcode = this.take();
    if (opcode === LOCAL_GET && this.module[this.at] === frame) {
      this.take();
      return this.put(OPCODES, FRAME_GET);
    }
    return this.put(OPCODES, opcode === I32_CONST && this.isAtAddress() ? ADDRESS_CONST : opcode);
  }

  beginBody(): void {
    while (this.take() >= 0x80);
  }

  endBody(): void {}

  /** Static data lies in the second MiB, where a number takes four bytes and the last is zero. */
  private isAtAddress(): boolean {
    return this.module[this.at + 3] === 0 && this.module.subarray(this.at, this.at + 3).every((byte) => byte >= 0x80);
  }

  private take(): number {
    const byte = this.module[this.at++];
    if (byte === undefined) throw new Error("The module ends too soon");
    return byte;
  }

  private put(stream: number, byte: number): number {
    this.streams[stream]?.push(byte);
    return byte;
  }
}
