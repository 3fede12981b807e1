import { clipped } from '../../base/clipped';
import { InputError } from '../../base/input-error';
import { formatCount } from '../../base/units';
import { MAX_SCRIPT_OPS, MAX_TID, type Op } from '../../scenario/threads';
import { UNKNOWN_PID } from './shard';

const USAGE = 'Write findnew PID/TID, find TID, put TID or remove TID.';
const OP_NAMES = ['findnew', 'find', 'put', 'remove'] as const;

/** A number, perhaps named: `5`, `tid 5`, `tid=5`. */
const ARGUMENT = /(?:(pid|tid)[ =:]*)?([^ ]+)/g;

const quoted = (text: string) => `"${clipped(text, 40)}"`;

function parseId(word: string): number {
  const id = /^(-1|\d+)$/.test(word) ? Number(word) : NaN;
  if (id <= MAX_TID) return id;
  throw new InputError(
    `${quoted(word)} is not a pid or tid. Use a whole number from -1 to ${MAX_TID}.`,
  );
}

/** Unnamed numbers are in perf's order: pid, then tid. */
function parseIds(text: string): { pid?: number; tid?: number } {
  const found = [...text.matchAll(ARGUMENT)];
  if (found.length > 2) throw new InputError(`there is more than a pid and a tid. ${USAGE}`);
  const ids: Record<string, number> = {};
  const unnamed = ['pid', 'tid'].filter((name) => !found.some((match) => match[1] === name));
  for (const [, name = unnamed.pop()!, word] of found.toReversed()) {
    if (name in ids) throw new InputError(`the ${name} is given twice.`);
    ids[name] = parseId(word);
  }
  return ids;
}

function parseOp(statement: string): Op {
  // "1,234" could be one number or two.
  const grouped = /\b\d{1,3},\d{3}\b/.exec(statement);
  if (grouped) {
    throw new InputError(
      `${quoted(grouped[0])} could be one number or two. Drop the comma, or write PID/TID.`,
    );
  }
  const [name, ...rest] = statement.toLowerCase().match(/[^\s,/()]+/g) ?? [statement];
  const op = OP_NAMES.find((known) => known === name);
  if (!op) throw new InputError(`${quoted(name)} is not an operation. ${USAGE}`);
  const { pid = UNKNOWN_PID, tid } = parseIds(rest.join(' '));
  if (tid === undefined) throw new InputError(`${op} needs a tid. ${USAGE}`);
  return op === 'put' || op === 'remove' ? { op, tid } : { op, pid, tid };
}

/** Ops as people type them, one a line or with `;` between. `#` and `//` start a comment. */
export function parseScript(text: string): Op[] {
  const ops: Op[] = [];
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const [code] = line
      .normalize('NFKC')
      .replaceAll('−', '-')
      .split(/#|\/\//, 1);
    for (const statement of code.replace(/^\s*[$>] /, '').split(';')) {
      if (!statement.trim()) continue;
      if (ops.length === MAX_SCRIPT_OPS) {
        throw new InputError(`A script may have at most ${formatCount(MAX_SCRIPT_OPS)} ops.`);
      }
      try {
        ops.push(parseOp(statement));
      } catch (error) {
        if (error instanceof InputError) error.message = `Line ${index + 1}: ${error.message}`;
        throw error;
      }
    }
  }
  return ops;
}

export function formatOp(op: Op): string {
  const hasPid = 'pid' in op && op.pid !== UNKNOWN_PID;
  return `${op.op} ${hasPid ? `${op.pid}/` : ''}${op.tid}`;
}
