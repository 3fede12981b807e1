import { formatCount } from '../base/units';
import type { InputFile } from '../trace/byte-source';

const NAMES_SHOWN = 5;

/** "a, b, c, d, e and 3 more". */
export function listNames(files: readonly InputFile[]): string {
  const shown = files.slice(0, NAMES_SHOWN).map(({ name }) => name);
  const more = files.length - shown.length;
  return shown.join(', ') + (more > 0 ? ` and ${formatCount(more)} more` : '');
}

/** With its closing slash; empty for a bare name. */
export const folderOf = ({ name }: InputFile) => name.slice(0, name.lastIndexOf('/') + 1);

const PACKED = /(\.(gz|xz|zst|bz2|lz4))+$/i;
/** split's suffixes: `aa`, or `00` with `-d`. After `+` comes that of the last part that was joined. */
const SPLIT_SUFFIX = /^(.*(?:^x|\/x|[._-]|part))([a-z]{2,3}|\d{2,4})(?:\+([a-z]{2,3}|\d{2,4}))?$/;
const LAST_NUMBER = /^(.*\D|)(\d+)(\D*)$/;

/** What perf and trace-cmd call the recording before the last. */
export const isBackup = ({ name }: InputFile) => /\.old$/i.test(name.replace(PACKED, ''));

function valueOf(suffix: string): number {
  if (/\d/.test(suffix)) return Number(suffix);
  return Array.from(suffix, (letter) => parseInt(letter, 36) - 10).reduce(
    (sum, digit) => 26 * sum + digit,
  );
}

/** A name's place in a series, such as `trace.ab`, `trace.dat.2` or `per_cpu/cpu1/trace`. */
export function serialOf({ name }: InputFile) {
  const path = name.replace(PACKED, '');
  const split = SPLIT_SUFFIX.exec(path.replace(/\.(txt|log|dat)$/, ''));
  const [, before, suffix, last = suffix] = split ?? [];
  if (split) {
    const stem = `${before}*`;
    return { stem, suffix, number: valueOf(suffix), last: valueOf(last), isFromSplit: true };
  }
  const [, head, digits, tail] = LAST_NUMBER.exec(path) ?? [];
  if (digits === undefined) return undefined;
  const number = Number(digits);
  return { stem: `${head}*${tail}`, suffix: digits, number, last: number, isFromSplit: false };
}
