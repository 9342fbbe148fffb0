// From what split.ts wrote back to the module. This runs at every start of the site.
import {
  ADDRESS_CONST,
  type Carrier,
  FRAME_GET,
  I32_CONST,
  LOCAL_GET,
  OPCODES,
  SECTIONS,
  STREAM_COUNT,
  walk,
} from "./walk";

export function join(streams: Uint8Array): Uint8Array<ArrayBuffer> {
  const joiner = new Joiner(streams);
  walk(joiner);
  return joiner.module;
}

class Joiner implements Carrier {
  readonly module: Uint8Array<ArrayBuffer>;
  /** Where each stream goes on. */
  private readonly places = new Int32Array(STREAM_COUNT);
  private readonly sectionsEnd: number;
  private at = 0;
  private bodyStart = 0;

  constructor(private readonly streams: Uint8Array) {
    const header = new DataView(streams.buffer, streams.byteOffset, 4 * (1 + STREAM_COUNT));
    this.module = new Uint8Array(header.getUint32(0, true));
    let place = header.byteLength;
    for (let stream = 0; stream < STREAM_COUNT; stream++) {
      this.places[stream] = place;
      place += header.getUint32(4 * (1 + stream), true);
    }
    if (place !== streams.length) throw new Error("The streams are not as long as their header says");
    this.sectionsEnd = this.place(SECTIONS + 1);
  }

  isDone(): boolean {
    return this.place(SECTIONS) >= this.sectionsEnd;
  }

  byte(stream: number): number {
    const byte = this.take(stream);
    this.module[this.at++] = byte;
    return byte;
  }

  bytes(stream: number, count: number): void {
    const place = this.place(stream);
    this.module.set(this.streams.subarray(place, place + count), this.at);
    this.places[stream] = place + count;
    this.at += count;
  }

  opcode(frame: number): number {
    const opcode = this.take(OPCODES);
    if (opcode === FRAME_GET) this.module[this.at++] = LOCAL_GET;
    this.module[this.at++] = opcode === FRAME_GET ? frame : opcode === ADDRESS_CONST ? I32_CONST : opcode;
    return opcode;
  }

  beginBody(): void {
    this.bodyStart = ++this.at;
  }

  /** One byte was left for the length. A longer one moves the body up. */
  endBody(): void {
    let [length, place] = [this.at - this.bodyStart, this.bodyStart - 1];
    for (; length >= 0x80; length >>= 7) {
      this.module[place++] = (length & 0x7f) | 0x80;
      this.module.copyWithin(place + 1, place, this.at++);
    }
    this.module[place] = length;
  }

  private place(stream: number): number {
    return this.places[stream] ?? 0;
  }

  private take(stream: number): number {
    const place = this.place(stream);
    this.places[stream] = place + 1;
    const byte = this.streams[place];
    if (byte === undefined) throw new Error("A stream ends too soon");
    return byte;
  }
}
