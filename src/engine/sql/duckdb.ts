import { createDuckDB, DEFAULT_RUNTIME, VoidLogger } from '@duckdb/duckdb-wasm/blocking';

/** The default runtime has no files and no HTTP. `mainModule` is the address or path of duckdb-eh.wasm. */
export async function startDuckDb(mainModule: string) {
  const bundle = { mainModule, mainWorker: '' };
  const duckdb = await createDuckDB({ eh: bundle, mvp: bundle }, new VoidLogger(), DEFAULT_RUNTIME);
  return duckdb.instantiate(() => {});
}
