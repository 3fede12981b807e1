// Writes the numbers and names of Perfetto's ftrace events and of their fields, from its protos:
//   node scripts/make-perfetto-events.js PERFETTO_CHECKOUT
import fs from 'node:fs';
import path from 'node:path';

const OUTPUT = path.join(import.meta.dirname, '../src/formats/perfetto/ftrace-events.json');
const folder = path.join(process.argv[2] ?? '', 'protos/perfetto/trace/ftrace');
if (!fs.existsSync(folder)) {
  console.error('Usage: node scripts/make-perfetto-events.js PERFETTO_CHECKOUT');
  process.exit(2);
}

const protos = fs
  .readdirSync(folder)
  .filter((name) => name.endsWith('.proto'))
  .map((name) => fs.readFileSync(path.join(folder, name), 'utf8'))
  .join('\n')
  .replace(/\/\/.*/g, '');

/** @param {string} message */
function membersOf(message) {
  const body = RegExp(`^message ${message} \\{(.*?)\\}`, 'ms').exec(protos)?.[1] ?? '';
  return Array.from(body.matchAll(/(\w+)\s+(\w+)\s*=\s*(\d+)/g), ([, type, name, number]) => ({
    type,
    name,
    number: Number(number),
  }));
}

const lines = membersOf('FtraceEvent')
  .filter(({ type }) => type.endsWith('Event') && type !== 'GenericFtraceEvent')
  .map(({ type, name, number }) => {
    /** @type {string[]} */
    const fields = [];
    for (const field of membersOf(type))
      fields[field.number - 1] = (field.type === 'uint64' ? '+' : '') + field.name;
    return `"${number}": ${JSON.stringify([name, ...fields].join(' '))}`;
  });
fs.writeFileSync(OUTPUT, `{\n  ${lines.join(',\n  ')}\n}\n`);
console.log(`${lines.length} events`);
