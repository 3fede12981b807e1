import { InputError } from '../../base/input-error';
import { formatBytes, plural } from '../../base/units';
import type { Reader } from '../format';
import { MAX_TEXT_BYTES, wholeText } from '../tracepoint/cursor';
import { SymbolTable } from './symbol-table';

const SAVE_KALLSYMS = 'sudo cat /proc/kallsyms > kallsyms';

export const read: Reader = ({ file: { name, source }, sink }) => {
  if (source.size > MAX_TEXT_BYTES) {
    throw new InputError(
      `${name} is larger than ${formatBytes(MAX_TEXT_BYTES)}, the limit for a list of symbols.`,
    );
  }
  const table = new SymbolTable(wholeText(source));
  const anchor = sink.facts.kernelAnchor;
  const listedAt = anchor && table.addressOf(anchor.symbol);
  const shift = anchor && listedAt !== undefined ? listedAt - anchor.address : 0n;
  if (table.isEmpty) {
    const message = `Every address in ${name} is zero, so it names nothing: kernel.kptr_restrict hid them. Save it as root, before the machine reboots.`;
    sink.notice({ kind: 'kallsyms-restricted', message, command: SAVE_KALLSYMS });
  } else if (shift !== 0n) {
    const message = `${name} is from another boot than the recording. Its addresses were moved to match, which is right only for the same kernel build. Symbols in modules are left unnamed.`;
    sink.notice({ kind: 'kallsyms-moved', message, command: SAVE_KALLSYMS });
  }
  if (table.strayLines > 0) {
    const message = `Skipped ${plural(table.strayLines, 'line')} of ${name} with no symbol.`;
    sink.notice({ kind: 'skipped-lines', message });
  }
  sink.symbolsFrom((address) => table.nameOf(address + shift, { modules: shift === 0n }));
  (sink.facts.symbolFiles ??= []).push(name);
  return 'kallsyms';
};
