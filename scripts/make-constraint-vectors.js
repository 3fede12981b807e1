// Compiles the kernel's constraint lookup for the newer Intel cores, and saves its answers for the tests:
//   node scripts/make-constraint-vectors.js /usr/src/linux-source-6.12
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import zlib from 'node:zlib';

const [kernel] = process.argv.slice(2);
if (!kernel || !fs.existsSync(path.join(kernel, 'arch/x86/events'))) {
  console.error('Usage: node scripts/make-constraint-vectors.js KERNEL_SOURCE_TREE');
  process.exit(2);
}

/** Which tables, function and counters go with a CPU is read from intel_pmu_init(), not compiled. */
const CORES = {
  graniterapids: 'glc glc glc 0xff 0xf',
  meteorlake: 'glc glc rwc 0xff 0xf',
  'meteorlake-atom': 'grt grt cmt 0xff 0x7',
  sierraforest: 'grt grt cmt 0xff 0x7',
  grandridge: 'grt grt cmt 0xff 0x7',
  lunarlake: 'lnc lnc rwc 0x3ff 0xf',
  'lunarlake-atom': 'skt grt cmt 0xff 0x77',
};

/** @param {string} file */
const source = (file) => fs.readFileSync(path.join(kernel, 'arch/x86', file), 'utf8');
/** @param {string} text @param {string} pattern */
const all = (text, pattern) => text.match(new RegExp(pattern, 'gm'))?.join('\n') ?? '';
/** @param {string} text @param {string} names */
const functions = (text, names) =>
  names
    .split(' ')
    .map((name) =>
      all(
        text,
        String.raw`^(?:static )?(?:inline )?(?:bool |void |struct event_constraint \*\n?)${name}\([^;{]*\{[^]*?^\}`,
      ),
    )
    .join('\n');

const [core, ds, header, abi] = [
  'events/intel/core.c',
  'events/intel/ds.c',
  'events/perf_event.h',
  'include/asm/perf_event.h',
].map(source);
const extracted = [
  all(abi + header, String.raw`^#define\s+(?!hybrid)(?:.*\\\n)*.*`),
  all(header, String.raw`^struct event_constraint \{[^]*?^\};`),
  `enum {\n${source('events/perf_event_flags.h').replace(/^PERF_ARCH\((\w+),\s*(\w+)\)/gm, 'PERF_X86_EVENT_$1 = $2,')}};`,
  functions(abi + header, 'use_fixed_pseudo_encoding constraint_match'),
  all(
    core + ds,
    String.raw`^(?:static )?struct event_constraint intel_(?:glc|grt|lnc|skt)_(?:pebs_)?event_constraints\[\][^]*?^\};`,
  ),
  all(core, String.raw`^static struct event_constraint (?:counter|fixed)\w+ =\n.*`),
  functions(ds, 'intel_pebs_constraints'),
  functions(core, 'intel_pmu_check_event_constraints x86_get_event_constraints'),
  '#include "lookup.h"',
  functions(
    core,
    'hsw_get_event_constraints icl_get_event_constraints glc_get_event_constraints cmt_get_event_constraints rwc_get_event_constraints',
  ),
].join('\n');

const PRELUDE = `
#include <stdbool.h>
#include <stdio.h>
typedef unsigned long long u64;
#define BIT_ULL(n) (1ULL << (n))
#define GENMASK_ULL(h, l) ((~0ULL >> (63 - (h))) & (~0ULL << (l)))
#define BITS_TO_LONGS(n) 1
#define HWEIGHT __builtin_popcountll
#define hweight64 __builtin_popcountll
#define __read_mostly
#define PERF_SAMPLE_WEIGHT_TYPE 1
#define hybrid(pmu, field) x86_pmu.field
#define hybrid_var(pmu, name) name
#define branch_sample_counters(event) false
struct cpu_hw_events;
struct perf_event { struct { int precise_ip, sample_type; } attr; struct { u64 config; int flags; } hw; };
struct { struct event_constraint *event_constraints, *pebs_constraints; int flags; } x86_pmu;
struct event_constraint unconstrained, emptyconstraint;`;

const LOOKUP = `
struct event_constraint *intel_get_event_constraints(struct cpu_hw_events *cpuc, int idx, struct perf_event *event) {
  return intel_pebs_constraints(event) ?: x86_get_event_constraints(cpuc, idx, event);
}`;

/** @param {string} row */
function mainFor(row) {
  const [table, pebs, lookup, general, fixed] = row.split(' ');
  return `
int main(void) {
  u64 present = ${general} | (u64)${fixed} << 32;
  struct perf_event event = {};
  x86_pmu.event_constraints = intel_${table}_event_constraints;
  x86_pmu.pebs_constraints = intel_${pebs}_pebs_event_constraints;
  x86_pmu.flags = PMU_FL_PEBS_ALL;
  unconstrained.idxmsk64 = ${general};
  intel_pmu_check_event_constraints(x86_pmu.event_constraints, ${general}, ${fixed}, present);
  while (scanf("%llx", &event.hw.config) == 1)
    for (int p = 0; p <= 3; p++) {
      event.attr.precise_ip = p;
      u64 mask = ${lookup}_get_event_constraints(0, 0, &event)->idxmsk64;
      printf("%llx%c", mask & (present | INTEL_PMC_MSK_TOPDOWN), p < 3 ? ' ' : '\\n');
    }
}`;
}

/** Those of the catalog, every code with three umasks, and the pseudo-encodings. @param {string} cpu */
function configsOf(cpu) {
  const file = path.join(import.meta.dirname, `../src/models/counters/catalogs/${cpu}.json`);
  const named = fs.readFileSync(file, 'utf8').match(/(?<=":")[\da-f]+/g) ?? [];
  const swept = Array.from({ length: 0x300 }, (_, config) => config.toString(16));
  return [...new Set([...named, ...swept, '300', '400', '8000', '8100', '8700'])];
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'constraints-'));
const program = path.join(folder, 'lookup');
fs.writeFileSync(`${program}.h`, LOOKUP);
const lines = Object.entries(CORES).map(([cpu, row]) => {
  fs.writeFileSync(`${program}.c`, [PRELUDE, extracted, mainFor(row)].join('\n'));
  execFileSync('cc', ['-w', '-o', program, `${program}.c`]);
  const configs = configsOf(cpu);
  const answers = execFileSync(program, { input: configs.join('\n'), encoding: 'utf8' }).split(
    '\n',
  );
  return JSON.stringify({ cpu, masks: configs.map((config, at) => `${config} ${answers[at]}`) });
});
fs.rmSync(folder, { recursive: true });
const destination = path.join(import.meta.dirname, '../test/fixtures/vectors/constraints.jsonl.gz');
fs.writeFileSync(destination, zlib.gzipSync(`${lines.join('\n')}\n`));
