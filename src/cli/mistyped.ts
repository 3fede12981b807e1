import { existsSync } from 'node:fs';
import { closest, distance } from 'fastest-levenshtein';
import { InputError } from '../base/input-error';

const MAX_SLIPS = 2;
/** Two letters from `record`, but typed on purpose by those who know perf. */
const PERF_REPORT = 'report';

/** A word that is no command is taken for a path, and the refusal of that would mislead. */
export function refuseMistypedCommand(word: string | undefined, commands: string[]): void {
  if (word === undefined || !/^[a-z]+$/i.test(word)) return;
  if (commands.includes(word) || existsSync(word)) return;
  const meant = closest(word.toLowerCase(), commands);
  const cure =
    word !== PERF_REPORT && distance(word.toLowerCase(), meant) <= MAX_SLIPS
      ? `Did you mean "${meant}"?`
      : `The commands are ${commands.join(', ')}.`;
  throw new InputError(`"${word}" is neither a command nor a file. ${cure}`);
}
