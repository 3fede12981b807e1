/** The package's entry imports its WebAssembly as a module, which not every build can, so its parts are used. */
declare module 'gecko-profiler-demangle/index_bg.js' {
  export function demangle_any(name: string): string;
  export function __wbindgen_init_externref_table(): void;
  export function __wbg_set_wasm(exports: WebAssembly.Exports): void;
}

declare module '*.wasm?url&inline' {
  const address: string;
  export default address;
}
