// Writes the counter planner's catalogs of events and metrics from a kernel source tree:
//   node scripts/make-catalogs.js /usr/src/linux-source-6.12
import fs from 'node:fs';
import path from 'node:path';
import { runnerImport } from 'vite';

const [kernel] = process.argv.slice(2);
const tables = path.join(kernel ?? '', 'tools/perf/pmu-events/arch');
if (!kernel || !fs.existsSync(tables)) {
  console.error('Usage: node scripts/make-catalogs.js KERNEL_SOURCE_TREE');
  process.exit(2);
}

/** @type {{ module: typeof import('./catalogs/catalogs') }} */
const { module } = await runnerImport(path.join(import.meta.dirname, 'catalogs/catalogs.ts'));
const destination = path.join(import.meta.dirname, '../src/models/counters/catalogs');
console.log(module.writeCatalogs(tables, destination).join('\n'));
