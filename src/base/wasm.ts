import { once } from './once';

export const WASM_PAGE_BYTES = 1 << 16;

/** Undefined where the host has no addresses to spare. Our decoders only save time. */
export function wasmMemory(bytes: number): WebAssembly.Memory | undefined {
  const pages = Math.ceil(bytes / WASM_PAGE_BYTES);
  try {
    // Without a maximum, V8 reserves all the addresses that it can get.
    return new WebAssembly.Memory({ initial: pages, maximum: pages });
  } catch {
    return undefined;
  }
}

/** Compiles a module when it is first needed, and gives its exports over any memory. */
export function wasmModule<Exports>(code: Uint8Array<ArrayBuffer>) {
  const compiled = once(() => new WebAssembly.Module(code));
  return (memory: WebAssembly.Memory) =>
    new WebAssembly.Instance(compiled(), { env: { memory } }).exports as Exports;
}
