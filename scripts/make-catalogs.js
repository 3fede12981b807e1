// Writes the counter planner's event catalogs from a kernel source tree:
//   node scripts/make-catalogs.js /usr/src/linux-source-6.12
import fs from 'node:fs';
import path from 'node:path';
import { runnerImport } from 'vite';

const MODEL = path.join(import.meta.dirname, '../src/models/counters');

const [kernel] = process.argv.slice(2);
const source = path.join(kernel ?? '', 'tools/perf/pmu-events/arch/x86');
if (!kernel || !fs.existsSync(source)) {
  console.error('Usage: node scripts/make-catalogs.js KERNEL_SOURCE_TREE');
  process.exit(2);
}

/** @type {{ module: typeof import('../src/models/counters/cpu/cpu-list') }} */
const cpuList = await runnerImport(path.join(MODEL, 'cpu/cpu-list.ts'));
/** @type {{ module: typeof import('../src/models/counters/cpu/vendor-events') }} */
const reader = await runnerImport(path.join(MODEL, 'cpu/vendor-events.ts'));

for (const cpu of cpuList.module.CPUS) {
  const folder = path.join(source, cpu.id.replace(/-atom$/, ''));
  if (!fs.existsSync(folder)) {
    console.log(`${cpu.id}: perf has no names for it`);
    continue;
  }
  const parts = fs
    .readdirSync(folder)
    .sort()
    .map((file) => fs.readFileSync(path.join(folder, file), 'utf8'))
    .map((text) => reader.module.readVendorEvents(text, cpu));
  const events = parts.flatMap((part) => Object.entries(part.events));
  const catalog = {
    events: Object.fromEntries(events.sort(([a], [b]) => (a < b ? -1 : 1))),
    uncore: parts.flatMap((part) => part.uncore).sort(),
  };
  fs.writeFileSync(path.join(MODEL, 'catalogs', `${cpu.id}.json`), `${JSON.stringify(catalog)}\n`);
  console.log(`${cpu.id}: ${events.length} core events`);
}
