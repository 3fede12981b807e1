// npm run bench -- TRACE_FOLDER [--only NAME[,NAME]] [--rounds N]
// Every other file in this folder is one benchmark. The table goes to stdout, progress to stderr.
import fs from 'node:fs';
import os from 'node:os';
import { parseArgs } from 'node:util';
import { markdownTable } from './support/table.js';
import { Workspace } from './support/workspace.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string' }, rounds: { type: 'string' } },
});
const all = fs
  .readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith('.js') && file !== 'run.js')
  .map((file) => file.replace(/\.js$/, ''));
const names = values.only?.split(',') ?? all;
if (positionals.length !== 1 || names.some((name) => !all.includes(name))) {
  console.error('Usage: npm run bench -- TRACE_FOLDER [--only NAME[,NAME]] [--rounds N]');
  console.error(`Benchmarks: ${all.join(', ')}`);
  process.exit(2);
}

const workspace = new Workspace(positionals[0], Number(values.rounds) || undefined);
process.on('exit', () => workspace.remove());
process.on('SIGINT', () => process.exit(130));

/** @type {import('./support/table.js').Row[]} */
const rows = [];
const loadBefore = os.loadavg()[0].toFixed(1);
for (const name of names) {
  console.error(`${name}…`);
  try {
    /** @type {unknown} */
    const loaded = await import(`./${name}.js`);
    const { default: run } =
      /** @type {{ default: import('./support/workspace.js').Benchmark }} */ (loaded);
    rows.push(...(await run(workspace)));
  } catch (error) {
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
  }
}

const memory = `${Math.round(os.totalmem() / 2 ** 30)} GiB`;
console.log(`${markdownTable(rows)}\n`);
console.log(
  `${os.cpus().length} cores of ${os.cpus()[0].model.trim()}, ${memory}, load average ${loadBefore} at the start. ` +
    `${[...workspace.versions].join(', ')}.`,
);
