// Writes each architecture's system calls by number, from the kernel's tables:
//   node scripts/make-syscall-names.js LINUX_SOURCE
import fs from 'node:fs';
import path from 'node:path';

const OUTPUT = path.join(import.meta.dirname, '../src/analysis/syscalls/syscall-names.json');

/** Each table, and the ABIs in it that count. @type {Record<string, [string, string[]]>} */
const TABLES = {
  'x86-64': ['arch/x86/entry/syscalls/syscall_64.tbl', ['common', '64']],
  i386: ['arch/x86/entry/syscalls/syscall_32.tbl', ['i386']],
  arm: ['arch/arm/tools/syscall.tbl', ['common', 'eabi']],
  arm64: ['scripts/syscall.tbl', ['common', '64', 'renameat', 'rlimit', 'memfd_secret']],
  s390x: ['arch/s390/kernel/syscalls/syscall.tbl', ['common', '64']],
};

const lists = Object.entries(TABLES).map(([arch, [file, abis]]) => {
  /** @type {string[]} */
  const names = [];
  const table = fs.readFileSync(path.join(process.argv[2], file), 'utf8');
  for (const [, number, abi, name] of table.matchAll(/^(\d+)\s+(\S+)\s+(\S+)/gm))
    if (abis.includes(abi)) names[Number(number)] = name;
  return [arch, names.join(' ')];
});
fs.writeFileSync(OUTPUT, `${JSON.stringify(Object.fromEntries(lists), undefined, 2)}\n`);
