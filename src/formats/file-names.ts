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
