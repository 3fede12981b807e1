import type { StateFormat } from '../../trace/trace';

/** C's binary operators, loosest first. */
const OPERATORS: Record<string, (left: number, right: number) => number>[] = [
  { '|': (left, right) => left | right },
  { '&': (left, right) => left & right },
  { '<<': (left, right) => left << right, '>>': (left, right) => left >> right },
  { '+': (left, right) => left + right, '-': (left, right) => left - right },
];
/** Real formats have under 1,000 characters. The bound also limits how deep brackets nest. */
const MAX_PRINT_FORMAT = 4096;
const MAX_TOKENS = 500;

/** The value of a constant C expression, or NaN if it is anything else. */
function evaluate(expression: string): number {
  const tokens = expression.match(/\w+|<<|>>|\S/g) ?? [];
  let next = 0;
  let valid = tokens.length <= MAX_TOKENS;
  const operand = (): number => {
    const token = tokens[next++] ?? '';
    const value = token === '(' ? binary(0) : Number(/^(0x[\da-f]+|\d+)[ul]*$/i.exec(token)?.[1]);
    if (Number.isNaN(value) || (token === '(' && tokens[next++] !== ')')) valid = false;
    return value;
  };
  const binary = (level: number): number => {
    if (level === OPERATORS.length) return operand();
    let value = binary(level + 1);
    while (Object.hasOwn(OPERATORS[level], tokens[next])) {
      value = OPERATORS[level][tokens[next++]](value, binary(level + 1));
    }
    return value;
  };
  const value = valid ? binary(0) : NaN;
  return valid && next === tokens.length ? value : NaN;
}

/** Reads the letters of `__print_flags` and the bit that prints "+" from sched_switch's `print fmt`. */
export function stateFormatOf(printFormat: string): StateFormat | undefined {
  if (printFormat.length > MAX_PRINT_FORMAT) return undefined;
  const letters = Array.from(
    printFormat.matchAll(/\{([^{},]+),\s*"(\w+)"\s*\}/g),
    ([, bit, letter]): [number, string] => [evaluate(bit), letter],
  );
  const marker = /prev_state\s*&([^?,]+)\?\s*"\+"/.exec(printFormat);
  const preempted = marker ? evaluate(marker[1]) : 0;
  // Some kernels leave names such as TASK_INTERRUPTIBLE unexpanded.
  const isKnown = letters.length > 0 && letters.every(([bit]) => bit > 0) && preempted >= 0;
  return isKnown ? { letters, preempted } : undefined;
}
