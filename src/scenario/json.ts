import { InputError, messageOf } from '../base/input-error';
import { formatCount } from '../base/units';

/** A few megabytes of brackets become hundreds in memory. The longest script has 100,000 objects. */
const MAX_CONTAINERS = 500_000;

function hasTooManyContainers(text: string): boolean {
  const opening = /[[{]/g;
  let count = 0;
  while (count <= MAX_CONTAINERS && opening.test(text)) count++;
  return count > MAX_CONTAINERS;
}

function refusalOf(text: string, error: unknown): InputError {
  if (/[{,]\s*[“”„]/.test(text)) {
    return new InputError('The scenario has typographic quotes (“ ”). JSON needs plain ones (").');
  }
  if (/^(```|\/\/|#)/.test(text.trimStart())) {
    return new InputError(
      'The scenario starts with a comment or a code fence, which JSON has no place for. Remove it.',
    );
  }
  const [cause, position] = messageOf(error).split(/(?: in JSON)? at position (\d+)/);
  if (!position)
    return new InputError(`The scenario is not valid JSON: ${cause.replace(/\s+/g, ' ')}`);
  const lines = text.slice(0, Number(position)).split('\n');
  const column = `column ${lines[lines.length - 1].length + 1}`;
  const place = lines.length > 1 ? `line ${lines.length}, ${column}` : column;
  return new InputError(`The scenario is not valid JSON at ${place}: ${cause}.`);
}

export function parseJson(text: string): unknown {
  if (hasTooManyContainers(text)) {
    throw new InputError(
      `The scenario has more than ${formatCount(MAX_CONTAINERS)} lists and objects.`,
    );
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    throw refusalOf(text, error);
  }
}
