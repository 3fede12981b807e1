import { type Located, quoted, type Span, SpanError, spanOf } from './located';

export interface Token {
  text: string;
  span: Span;
}

export interface TermSyntax {
  key: Token;
  value?: Token;
}

export interface EventSyntax {
  /** As typed, with its own modifiers. */
  typed: Token;
  /** The event's name or, with terms, what stands before the slash. */
  name: Token;
  terms?: TermSyntax[];
  /** A tracepoint or a breakpoint. */
  probe: boolean;
  modifiers: string;
}

/** A lone event, or a group with its name and modifiers. */
export interface Item<Event> {
  members: Event[];
  group?: { name: string; modifiers: string };
}

const MODIFIERS = 'ukhIGHSbRPpDeW';
const OTHER_CASE: Record<string, string> = { U: 'u', K: 'k', E: 'e', d: 'D', w: 'W' };
const NAME = /[\w*?[\]][\w*?.[\]!-]*/y;
const BREAKPOINT = /mem:(0x[\da-f]+|\d+)(\/\d+)?(:[rwx]{1,3}(?![a-z]))?/iy;
/** What could be modifiers is none: up to 16 as perf spells them, or a few in the wrong case. */
const TRACEPOINT_TAIL =
  /:(?!(?:[ukhIGHSbRPpDeW]{1,16}|[ukhigsbrpdewUKHIGSBRPDEW]{1,5})(?![\w*?[]))[\w*?[\]!-]{2,}|:\*/y;
const TERM_KEY = /@?[\w.*?-]+/y;
const TERM_VALUE = /'[\w*?[\],.:=-]*'|[\w*?.:-]+/y;

class ListReader {
  private position = 0;

  constructor(private readonly source: Located) {}

  list(): Item<EventSyntax>[] {
    const items = [this.item()];
    while (this.skip(',')) items.push(this.item());
    this.take(/\s*/y);
    if (this.position < this.source.text.length) this.expected('a comma');
    return items;
  }

  private item(): Item<EventSyntax> {
    this.take(/\s*/y);
    const opening = this.take(/[\w.-]*\{/y);
    if (!opening) return { members: [this.event()] };
    const members = [this.event()];
    while (this.skip(',')) members.push(this.event());
    if (!this.skip('}')) {
      if (this.position < this.source.text.length) this.expected('a comma or }');
      throw new SpanError('This group is never closed with }.', opening.span);
    }
    const modifiers = this.take(/:/y) ? this.modifiers(true) : '';
    const precise = (text: string) => text.split('p').length - 1;
    const tooPrecise = members.find((member) => precise(member.modifiers + modifiers) > 3);
    if (tooPrecise) {
      throw new SpanError("With its group's, this has more than three p.", tooPrecise.typed.span);
    }
    return { members, group: { name: opening.text.slice(0, -1), modifiers } };
  }

  private event(): EventSyntax {
    this.take(/\s*/y);
    const start = this.position;
    const nested = this.take(/\{/y);
    if (nested) throw new SpanError('Groups do not nest.', nested.span);
    const breakpoint = this.take(BREAKPOINT);
    if (!breakpoint && !this.take(NAME)) this.expected('an event');
    const probe = Boolean(breakpoint ?? this.take(TRACEPOINT_TAIL));
    const name = this.since(start);
    const terms = this.take(/\//y) && this.terms();
    const hasModifiers = this.take(terms ? /:|(?=\w)/y : /:/y);
    const modifiers = hasModifiers ? this.modifiers(false) : '';
    return { typed: this.since(start), name, terms, probe, modifiers };
  }

  private terms(): TermSyntax[] {
    const terms: TermSyntax[] = [];
    if (this.skip('/')) return terms;
    do {
      this.take(/\s*/y);
      const key = this.take(TERM_KEY) ?? this.expected('a term, such as event=0x3c');
      const value = this.skip('=')
        ? (this.take(TERM_VALUE) ?? this.expected('a value'))
        : undefined;
      terms.push({ key, value });
    } while (this.skip(','));
    return this.skip('/') ? terms : this.expected('a comma or the closing /');
  }

  private modifiers(ofGroup: boolean): string {
    const { text, span } = this.take(/\w+/y) ?? this.expected('a modifier, such as u');
    let modifiers = '';
    for (const typed of text) {
      const letter = OTHER_CASE[typed] ?? typed;
      const refuse = (message: string) => new SpanError(message, span);
      if (!MODIFIERS.includes(letter)) {
        throw refuse(`${quoted(typed)} is no modifier. They are ${MODIFIERS.split('').join(' ')}.`);
      }
      if (modifiers.split(letter).length > (letter === 'p' ? 3 : 1)) {
        throw refuse(`The modifier ${letter} is given too often.`);
      }
      if (letter === 'W' && !ofGroup) throw refuse('The modifier W is for groups: {a,b}:W.');
      modifiers += letter;
    }
    return modifiers;
  }

  private since(start: number): Token {
    const text = this.source.text.slice(start, this.position);
    return { text, span: spanOf(this.source, start, this.position) };
  }

  private take(pattern: RegExp): Token | undefined {
    const start = (pattern.lastIndex = this.position);
    if (!pattern.test(this.source.text)) return undefined;
    this.position = pattern.lastIndex;
    return this.since(start);
  }

  private skip(punctuation: string): boolean {
    this.take(/\s*/y);
    const found = this.source.text[this.position] === punctuation;
    if (found) this.position++;
    return found;
  }

  private expected(what: string): never {
    const variable = this.take(/\$(\w+|\{\w+\}|\([^)]{0,200}\))/y);
    if (variable) {
      const message = `The shell fills in ${quoted(variable.text)}, so its events are not known. Put them in its place.`;
      throw new SpanError(message, variable.span);
    }
    const found = this.take(NAME) ?? this.take(/./suy);
    if (found) throw new SpanError(`Expected ${what} here, not ${quoted(found.text)}.`, found.span);
    const end = this.source.text.trimEnd().length;
    const last = spanOf(this.source, Math.max(0, end - 1), end);
    throw new SpanError(`The event list ends where ${what} is expected.`, last);
  }
}

/** The argument of one -e. */
export function parseEventList(source: Located): Item<EventSyntax>[] {
  return new ListReader(source).list();
}
