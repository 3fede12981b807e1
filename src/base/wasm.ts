import { once } from './once';

const WASM_PAGE_BYTES = 1 << 16;

/** Undefined where gigabytes of addresses cannot be reserved, as under `ulimit -v`. Our decoders only save time. */
export function wasmMemory(bytes: number): WebAssembly.Memory | undefined {
  try {
    return new WebAssembly.Memory({ initial: Math.ceil(bytes / WASM_PAGE_BYTES) });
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
