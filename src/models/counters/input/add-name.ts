import { InputError } from '../../../base/input-error';
import type { GlossaryEntry } from '../glossary/glossary';
import { rewritten } from '../plan/write-command';
import { parseCommand } from './command';

/** The text with one more event or metric. What stands around the command stays. */
export function withName(text: string, { option, name }: Pick<GlossaryEntry, 'option' | 'name'>) {
  if (text.trim() === '') return `perf stat ${option} ${name} -- ./program`;
  const command = parseCommand(text);
  if (command.tool === 'record' && option === '-M') {
    throw new InputError('perf record takes no metrics.');
  }
  const added = rewritten(command, [`${option} ${command.frame.quote(name)}`], () => true);
  return text.slice(0, command.span.start) + added + text.slice(command.span.end);
}
