import { InputError } from '../../base/input-error';

/** An unclosed comment or string runs to the end, so that nothing is scanned twice. */
const TOKEN = /\s+|\/\/.*|\/\*[^]*?(?:\*\/|$)|("(?:[^"\\]|\\[^])*"?|\w+|:=|\.\.\.|[^])/y;
const INTEGER = /^(0x[\da-f]{1,16}|0[0-7]{0,22}|[1-9]\d{0,19})[ul]*$/i;

export const isWord = (token: string) => /^[a-z_]/i.test(token);

/** The tokens of TSDL, the C-like language of CTF 1.8 metadata. */
export class Tokens {
  /** The next token; empty at the end. */
  next = '';
  private offset = 0;

  constructor(private readonly text: string) {
    this.take();
  }

  take(): string {
    const taken = this.next;
    this.next = '';
    while (this.next === '' && this.offset < this.text.length) {
      TOKEN.lastIndex = this.offset;
      this.next = TOKEN.exec(this.text)![1] ?? '';
      this.offset = TOKEN.lastIndex;
    }
    return taken;
  }

  get atEnd(): boolean {
    return this.offset >= this.text.length;
  }

  accept(token: string): boolean {
    if (this.next !== token) return false;
    this.take();
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) throw this.error(`expected "${token}"`);
  }

  word(): string {
    if (!isWord(this.next)) throw this.error('expected a name');
    return this.take();
  }

  /** `a.b.c`; `first` is its first word, if that was taken already. */
  path(first = this.word()): string {
    let path = first;
    while (this.accept('.')) path += `.${this.word()}`;
    return path;
  }

  integer(): bigint {
    const isNegative = !this.accept('+') && this.accept('-');
    const digits = INTEGER.exec(this.next)?.[1];
    if (digits === undefined) throw this.error('expected a number');
    this.take();
    const value = BigInt(digits.replace(/^0(?=\d)/, '0o'));
    return isNegative ? -value : value;
  }

  /** A number, a quoted string or a path. */
  value(): string | bigint {
    if (this.next.startsWith('"'))
      return this.take()
        .slice(1, -1)
        .replace(/\\([^])/g, '$1');
    return isWord(this.next) ? this.path() : this.integer();
  }

  error(problem: string): InputError {
    const line = this.text.slice(0, this.offset).split('\n').length;
    return new InputError(`line ${line}: ${problem}`);
  }
}
