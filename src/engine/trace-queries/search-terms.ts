/** The Events search: words, and comparisons of fields, joined by spaces. All must hold. */
import { matchesPattern } from '../../base/name-pattern';
import { fieldValue } from '../../trace/field-value';

export interface Comparison {
  field: string;
  /** `text` is the field as it is shown. */
  holds: (text: string) => boolean;
}

export interface SearchTerms {
  /** In lower case. Each is found anywhere in an event's name, task or fields. */
  words: string[];
  comparisons: Comparison[];
}

const TERM = /(?:([a-z_][\w.[\]]*) ?(!=|[<>]=?|=(?!=)) ?(?![\w.]+[=<>]))?(?:"([^"]*)"?|(\S+))/g;

const ORDERS: Record<string, (one: number | bigint, other: number | bigint) => boolean> = {
  '<': (one, other) => one < other,
  '<=': (one, other) => one <= other,
  '>': (one, other) => one > other,
  '>=': (one, other) => one >= other,
};

function testOf(operator: string, wanted: string): Comparison['holds'] {
  const number = fieldValue(wanted);
  if (operator in ORDERS) {
    return (text) => {
      const value = fieldValue(text);
      return (
        typeof value !== 'string' && typeof number !== 'string' && ORDERS[operator](value, number)
      );
    };
  }
  // Flags such as `D|K` equal each of their parts.
  const equals = (text: string) =>
    (typeof number !== 'string' && fieldValue(text) === number) ||
    [text, ...text.split('|')].some((part) => matchesPattern(wanted, part.toLowerCase()));
  return operator === '=' ? equals : (text) => !equals(text);
}

export function parseSearch(search: string): SearchTerms {
  const terms: SearchTerms = { words: [], comparisons: [] };
  for (const [, field, operator, quoted, bare] of search.toLowerCase().matchAll(TERM)) {
    if (field) terms.comparisons.push({ field, holds: testOf(operator, quoted ?? bare) });
    else if (quoted ?? bare) terms.words.push(quoted ?? bare);
  }
  return terms;
}
