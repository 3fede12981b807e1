import { createDuckDB, DEFAULT_RUNTIME, VoidLogger } from '@duckdb/duckdb-wasm/blocking';
import type { DuckDBRuntime } from '@duckdb/duckdb-wasm/blocking';

const BIGINT_ARRAYS = 1;
/** It has no files and no HTTP. Unless told that there are bigints, DuckDB rounds them to doubles. */
const RUNTIME: DuckDBRuntime = {
  ...DEFAULT_RUNTIME,
  testPlatformFeature: (_, feature) => feature === BIGINT_ARRAYS,
};

/** `mainModule` is the address or path of duckdb-eh.wasm. */
export async function startDuckDb(mainModule: string) {
  const bundle = { mainModule, mainWorker: '' };
  const duckdb = await createDuckDB({ eh: bundle, mvp: bundle }, new VoidLogger(), RUNTIME);
  return duckdb.instantiate(() => {});
}
