// A script as people type it: one op a line, such as "sample 37" or "interrupt 3 before swap 1".
import { clipped } from '../../base/clipped';
import { InputError } from '../../base/input-error';
import { formatBytes, formatCount } from '../../base/units';
import {
  MAX_RACES_PER_INTERRUPT,
  MAX_SAMPLE_COUNT,
  MAX_SCRIPT_OPS,
  type RingOp,
  type SwapRace,
} from '../../scenario/ring';

const MAX_TEXT_LENGTH = 1 << 20;
const MAX_QUOTED_LENGTH = 40;
/** Digits, perhaps in groups of three. Counts are whole, so any locale's separator is safe to drop. */
const NUMBER = String.raw`(\d{1,3}(?:[,._' ’]\d{3})+|\d+)`;
const COUNT = new RegExp(`^${NUMBER}(?: (?:samples?|blocks?))?$`);
const RACE = new RegExp(`^${NUMBER}(?: samples?)? before swap (\\d+)$`);

const quote = (text: string) => JSON.stringify(clipped(text, MAX_QUOTED_LENGTH));

function toNumber(digits: string, least = 0): number {
  const value = Number(digits.replace(/\D/g, ''));
  if (value < least || value > MAX_SAMPLE_COUNT) {
    throw new InputError(
      `${quote(digits)} is not from ${least} to ${formatCount(MAX_SAMPLE_COUNT)}.`,
    );
  }
  return value;
}

function parseCount(text: string, example: string): number {
  const match = COUNT.exec(text);
  if (!match) throw new InputError(`${quote(text)} is not a whole number. Write "${example}".`);
  return toNumber(match[1]);
}

function parseRaces(text: string): SwapRace[] {
  const races = text.split(/(?<=swap \d{1,10}) ?, ?/);
  if (races.length > MAX_RACES_PER_INTERRUPT) {
    throw new InputError(
      `an interrupt may have at most ${formatCount(MAX_RACES_PER_INTERRUPT)} races.`,
    );
  }
  return races.map((race) => {
    const match = RACE.exec(race);
    if (!match) {
      throw new InputError(
        `${quote(race)} is not a race. Write "interrupt 3 before swap 1" for 3 samples before the first swap.`,
      );
    }
    return { beforeSwap: toNumber(match[2], 1), count: toNumber(match[1]) };
  });
}

function parseOp(text: string): RingOp {
  const [op, ...words] = text.split(/\s+/);
  const rest = words.join(' ');
  switch (op) {
    case 'start':
    case 'stop':
    case 'tick':
      if (rest) throw new InputError(`${op} takes nothing after it, but has ${quote(rest)}.`);
      return { op };
    case 'sample':
      return { op, count: rest ? parseCount(rest, 'sample 37') : 1 };
    case 'read':
      return rest && rest !== 'all' ? { op, blocks: parseCount(rest, 'read 8') } : { op };
    case 'interrupt':
      return rest ? { op, during: parseRaces(rest) } : { op };
    default:
      throw new InputError(
        `${quote(op)} is none of start, sample, interrupt, read, tick and stop. Begin a comment with #.`,
      );
  }
}

export function parseScript(text: string): RingOp[] {
  if (text.length > MAX_TEXT_LENGTH) {
    throw new InputError(`A script may take at most ${formatBytes(MAX_TEXT_LENGTH)}.`);
  }
  const ops = text.split(/\r\n?|\n/).flatMap((line, index) => {
    const statements = line.split('#', 1)[0].toLowerCase().split(';');
    try {
      return statements
        .map((each) => each.trim())
        .filter(Boolean)
        .map(parseOp);
    } catch (error) {
      throw error instanceof InputError
        ? new InputError(`Line ${index + 1}: ${error.message}`)
        : error;
    }
  });
  if (ops.length > MAX_SCRIPT_OPS) {
    throw new InputError(`A script may have at most ${formatCount(MAX_SCRIPT_OPS)} ops.`);
  }
  return ops;
}

function formatOp(op: RingOp): string {
  if (op.op === 'sample') return `sample ${op.count}`;
  if (op.op === 'read' && op.blocks !== undefined) return `read ${op.blocks}`;
  if (op.op !== 'interrupt' || !op.during?.length) return op.op;
  return `interrupt ${op.during.map(({ beforeSwap, count }) => `${count} before swap ${beforeSwap}`).join(', ')}`;
}

export function formatScript(ops: RingOp[]): string {
  return ops.map(formatOp).join('\n');
}
