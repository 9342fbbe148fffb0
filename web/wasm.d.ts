/** The glue that wasm-bindgen writes. The build points this name at it. */
declare module "sai-wasm" {
  export default function init(options: {
    module_or_path: Response | BufferSource;
  }): Promise<{ memory: WebAssembly.Memory }>;
  export function play(scenario: string): string | undefined;
  export function salvage(): string[];
  export function abandon(): void;
}
