import { InputError } from '../../../base/input-error';
import { STAT_LIMITS } from '../../../base/stat-limits';
import type { Status } from '../../../base/stat-words';
import { formatBytes } from '../../../base/units';
import { quoted } from '../input/located';

export interface ObservedRow {
  name: string;
  status: Status;
  running: number;
  /** The percentage may have been cut to a whole number. */
  truncated: boolean;
  /** Over how many intervals, CPUs or cores `running` is the mean. */
  samples: number;
}

interface Line {
  /** The timestamp, CPU, core or thread that it is for. */
  scope: string;
  name: string;
  count: string;
  percent?: number;
  /** It is from -x or -j. */
  forMachines?: boolean;
}

const MOST_ROWS = 8 * STAT_LIMITS.events;
const LONGEST_LINE = 1000;
const NO_COUNT = /<not[ _](counted|supported)>/;
const COUNT = /^(<not_(counted|supported)>|\d[\d.,'’]*)$/;
const SCOPE = /^([\d.,'’]+|CPU\d+|[SN]\d+(-\w+)*|\S+-\d+|summary)$/;
const UNIT = /^(msec|ns|us|ms|Joules|Watts|[KMG]i?B|Bytes|mJ|MHz|M|C)$/i;
const NAME = /^[a-z][\w.:/=,*?@'-]*$/i;
const PERCENT = /[([] ?(\d{1,3}[.,]\d+) ?% ?[)\]]/;
const COLOUR = /\p{Cc}\[[\d;]{0,20}m/gu;
/** -x: count, unit, name, variance with -r, run time and percentage. Nothing is quoted. */
const SEPARATED = new RegExp(
  String.raw`(?<![\w.])(<not [a-z]+>|\d[\d.]{0,30}(?:,\d{1,9})?(?:e\+?\d+)?)` +
    String.raw`(?<by>[^\w\s.<>]{1,3}|[\t ])` +
    String.raw`[a-z]{0,10}\k<by>([a-z].{0,300}?)\k<by>(?:[\d.,]{1,9}%\k<by>)?` +
    String.raw`\d[\d.e+]{0,30}\k<by>(\d{1,3}(?:[.,]\d\d?)?)(?:\k<by>|$)`,
  'i',
);

const numberOf = (digits: string) => Number(digits.replace(',', '.'));

/** A decimal comma makes the output of -j invalid JSON, so its fields are read one by one. */
function jsonField(object: string, keys: string): string | undefined {
  const value = String.raw`(?:"([^"]*)"|(\d+(?:[.,]\d+)?(?:e[+-]?\d+)?))`;
  return new RegExp(String.raw`"(?:${keys})"\s*:\s*${value}`, 'i').exec(object)?.slice(1).join('');
}

function jsonLines(text: string): Line[] {
  return [...text.matchAll(/\{[^{}]{1,2000}\}/g)].flatMap(([object]) => {
    const [name, count] = [jsonField(object, 'event'), jsonField(object, 'counter-value')];
    if (!name || !count) return [];
    const percent = numberOf(jsonField(object, 'pcnt-running') ?? 'none');
    if (Number.isNaN(percent)) {
      throw new InputError(`In the output, "pcnt-running" of ${quoted(name)} is no number.`);
    }
    const scope = ['interval', 'cpu|core|cluster|cache|die|socket|node|thread', 'cgroup']
      .map((keys) => jsonField(object, keys))
      .join();
    return { scope, name, count, percent, forMachines: true };
  });
}

function separatedLine(line: string): Line | undefined {
  // A spreadsheet may have quoted the fields, and grouped the digits inside the quotes.
  const ungrouped = line.replace(/"\d{1,3}(,\d{3})+(\.\d+)?"/g, (cell) => cell.replaceAll(',', ''));
  const match = SEPARATED.exec(ungrouped.replaceAll('"', '').replace(/ ?([,;]) ?/g, '$1'));
  if (!match) return undefined;
  const [, count, separator, nameAndCgroup, percent] = match;
  const name = /[/:]/.test(nameAndCgroup) ? nameAndCgroup : nameAndCgroup.split(separator)[0];
  const scope = match.input.slice(0, match.index).trim();
  return { scope, name, count, percent: numberOf(percent), forMachines: true };
}

function defaultLine(line: string): Line | undefined {
  const [beforeMetric] = line.split('#');
  const words = beforeMetric
    .replace(NO_COUNT, '<not_$1>')
    .replace(/(?<=(?<![\w.,-])\d{1,3}) (?=\d{3}(?!\d))/g, '')
    .replace(/\([^()]*\)|\[[^[\]]*\]/g, ' ')
    .trim()
    .split(/\s+/);
  const at = words.findLastIndex((word) => COUNT.test(word));
  const scope = words.slice(0, Math.max(at, 0));
  const after = words.slice(at + 1);
  const [name, ...cgroup] = after.length > 1 && UNIT.test(after[0]) ? after.slice(1) : after;
  const isRow = at >= 0 && name && NAME.test(name) && name !== 'seconds' && cgroup.length < 2;
  if (!isRow || !scope.every((word) => SCOPE.test(word))) return undefined;
  return { scope: [...scope, ...cgroup].join(' '), name, count: words[at] };
}

function textLines(text: string): Line[] {
  const lines: Line[] = [];
  let open: Line | undefined;
  for (const raw of text.split(/[\r\n]+/)) {
    const line = raw
      .slice(0, LONGEST_LINE)
      .replace(/^[\s>|/*]+/, '')
      .trimEnd();
    if (line === '') continue;
    const row = separatedLine(line) ?? defaultLine(line);
    if (row) lines.push(row);
    // A second metric, or a mail that wraps, puts the percentage on a later line.
    open = row ?? (/^Topdown|^\w* ?\([a-z_]+\)/.test(line) ? undefined : open);
    const percent = PERCENT.exec(line);
    if (open && percent) open.percent ??= numberOf(percent[1]);
  }
  return lines;
}

/** One row from the lines of an event for every interval, CPU or core. */
function rowOf(lines: readonly Line[]): ObservedRow {
  const counted = lines.filter(({ count }) => !NO_COUNT.test(count));
  const percents = counted.map(({ percent }) => Math.min(percent ?? 100, 100));
  const running = percents.reduce((sum, percent) => sum + percent / 100, 0) / (counted.length || 1);
  const unsupported = lines.every(({ count }) => count.includes('supported'));
  const silent = unsupported ? 'not-supported' : 'not-counted';
  return {
    name: lines[0].name,
    status: counted.length === 0 ? silent : running > 1 - 1e-9 ? 'counted' : 'multiplexed',
    running: Math.round(running * 1e4) / 1e4,
    truncated: counted.some(({ forMachines }) => forMachines) && percents.every(Number.isInteger),
    samples: lines.length,
  };
}

/** The rows in the output of `perf stat`: default, -x or -j, in any locale. There may be none. */
export function readOutput(output: string): ObservedRow[] {
  if (output.length > STAT_LIMITS.observedLength) {
    throw new InputError(
      `The output is longer than ${formatBytes(STAT_LIMITS.observedLength)}. A few intervals are enough.`,
    );
  }
  const text = output
    .normalize('NFKC')
    .replace(COLOUR, '')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>');
  const lines = /"counter-value"/i.test(text)
    ? jsonLines(text.replace(/^[> ]+/gm, ''))
    : textLines(text);
  const repeats = new Map<string, number>();
  const rows = new Map<string, Line[]>();
  for (const line of lines) {
    // An event that was typed twice has two lines in each scope.
    const inScope = `${line.scope}\n${line.name}`;
    const repeat = (repeats.get(inScope) ?? 0) + 1;
    repeats.set(inScope, repeat);
    const key = `${repeat}\n${line.name}`;
    if (!rows.get(key)?.push(line)) rows.set(key, [line]);
  }
  if (rows.size > MOST_ROWS) {
    throw new InputError('This output has far more events than one command. Keep one run of it.');
  }
  return [...rows.values()].map(rowOf);
}

export function requireRows(output: string): ObservedRow[] {
  const rows = readOutput(output);
  if (rows.length > 0) return rows;
  throw new InputError(
    'There is no row of perf stat in this output. perf writes to stderr: save it with -o FILE or 2>FILE.',
  );
}
