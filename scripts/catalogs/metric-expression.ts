/** What is known of a metric's expression before anything is counted. */
interface Term {
  /** NaN if it depends on a count. */
  value: number;
  /** The events and metrics that it needs. */
  names: string[];
}

export interface Surroundings {
  /** The value of each `#literal`, by its name in lower case. */
  literals: Record<string, number>;
  hasEvent: (name: string) => boolean;
}

const TOKEN = /#[\w.-]+|(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?(?![\w.@])|(?:\\.|[\w.:@?])+|\S/g;
/** Operators, from the loosest to the tightest. */
const LEVELS = ['|', '^', '&', '<>', '+-', '*/%'];
const OPERATIONS: Record<string, (a: number, b: number) => number | boolean> = {
  '|': (a, b) => a !== 0 || b !== 0,
  '^': (a, b) => (a === 0) !== (b === 0),
  '&': (a, b) => a !== 0 && b !== 0,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
};

const constant = (value: number): Term => ({ value, names: [] });
const isConstant = ({ value }: Term) => Number.isFinite(value);
const needing = (...terms: Term[]): Term => ({
  value: NaN,
  names: terms.flatMap(({ names }) => names),
});

function combine(operator: string, left: Term, right: Term): Term {
  if (isConstant(left) && isConstant(right)) {
    return constant(Number(OPERATIONS[operator](left.value, right.value)));
  }
  const known = [left, right].find(isConstant)?.value;
  if (operator === '&' && known === 0) return constant(0);
  if (operator === '|' && known) return constant(1);
  // "0 * slots" stays: the tables use it to bring in the leader of the topdown events.
  return needing(left, right);
}

class ExpressionReader {
  private readonly tokens: string[];

  constructor(
    private readonly text: string,
    private readonly surroundings: Surroundings,
  ) {
    this.tokens = text.match(TOKEN) ?? [];
  }

  whole(): Term {
    const term = this.choice();
    this.expect(undefined);
    return term;
  }

  /** `a if condition else b`. With a known condition, only one side needs its events. */
  private choice(): Term {
    const chosen = this.binary(0);
    if (this.tokens[0] !== 'if') return chosen;
    this.expect('if');
    const condition = this.binary(0);
    this.expect('else');
    const otherwise = this.choice();
    if (isConstant(condition)) return condition.value === 0 ? otherwise : chosen;
    return chosen.value === otherwise.value ? chosen : needing(chosen, condition, otherwise);
  }

  private binary(level: number): Term {
    if (level === LEVELS.length) return this.operand();
    let term = this.binary(level + 1);
    while (LEVELS[level].includes(this.tokens[0])) {
      term = combine(this.take(), term, this.binary(level + 1));
    }
    return term;
  }

  private operand(): Term {
    const token = this.take();
    if (token === '-') return combine('-', constant(0), this.operand());
    if (token === '(') return this.closed(this.choice());
    if (this.tokens[0] === '(') return this.call(token);
    if (token.startsWith('#')) return this.literal(token);
    if (!Number.isNaN(Number(token))) return constant(Number(token));
    return { value: NaN, names: [token.replaceAll('\\', '')] };
  }

  private literal(token: string): Term {
    const value = this.surroundings.literals[token.slice(1).toLowerCase()];
    if (value === undefined) throw new Error(`Unknown literal ${token} in ${this.text}`);
    return constant(value);
  }

  private call(name: string): Term {
    const operands: Term[] = [];
    do {
      this.take();
      operands.push(this.choice());
    } while (this.tokens[0] === ',');
    // Revisions of one core differ in their formulas, but need the same events.
    if (name === 'strcmp_cpuid_str') return this.closed(constant(0));
    if (name !== 'has_event') return this.closed(needing(...operands));
    return this.closed(constant(Number(this.surroundings.hasEvent(operands[0].names[0]))));
  }

  private closed(term: Term): Term {
    this.expect(')');
    return term;
  }

  private take(): string {
    const token = this.tokens.shift();
    if (token === undefined) throw new Error(`The expression ends too early: ${this.text}`);
    return token;
  }

  private expect(token: string | undefined): void {
    if (this.tokens.shift() !== token)
      throw new Error(`Expected ${token ?? 'the end'} in ${this.text}`);
  }
}

/** The events and metrics that perf opens for an expression of its tables. */
export function namesNeededBy(expression: string, surroundings: Surroundings): string[] {
  return [...new Set(new ExpressionReader(expression, surroundings).whole().names)].sort();
}
