/** See scripts/assemblyscript.js. */
declare module '*.as.ts?wasm' {
  const code: Uint8Array<ArrayBuffer>;
  export default code;
}
