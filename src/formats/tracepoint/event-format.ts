/** How a field's bytes are found: in place, or through a word that holds their length and offset. */
export type FieldStorage = 'inline' | '__data_loc' | '__rel_loc';

export interface FieldFormat {
  name: string;
  /** The C type, without array brackets. */
  type: string;
  offset: number;
  /** 0 for an array that runs to the end of the record. */
  size: number;
  signed: boolean;
  storage: FieldStorage;
  isArray: boolean;
  /** The declared number of elements, or 0 if it is not a plain number. */
  length: number;
  isText: boolean;
}

/** The contents of `events/<system>/<name>/format`. */
export interface EventFormat {
  name: string;
  id: number;
  /** The `common_` fields too. */
  fields: FieldFormat[];
  printFormat: string;
}

const FIELD =
  /^\s*field(?: special)?:([^;]*);\s*offset:(\d{1,6});\s*size:(\d{1,6});(?:\s*signed:(\d))?/;
const MAX_DECLARATION = 512;

function parseField(line: string): FieldFormat | undefined {
  const [, declaration, offset, size, signed] = FIELD.exec(line) ?? [];
  if (declaration === undefined || declaration.length > MAX_DECLARATION) return undefined;
  const brackets = /\[(.*)\]/.exec(declaration);
  const plain = declaration.replace(/\[.*\]/, ' ').trim();
  const [, location, type, name] = /^(__data_loc|__rel_loc)?(.*?)(\w+)$/.exec(plain) ?? [];
  if (name === undefined) return undefined;
  const storage = (location as FieldStorage | undefined) ?? 'inline';
  const isArray = brackets !== null || storage !== 'inline' || Number(size) === 0;
  return {
    name,
    type: type.trim(),
    offset: Number(offset),
    size: Number(size),
    // Formats before 2.6.32 do not say.
    signed: signed === undefined ? !/unsigned|\bu\d|\*/.test(type) : signed === '1',
    storage,
    isArray,
    length: Number(brackets?.[1]) || 0,
    isText: isArray && /^(const )?char$/.test(type.trim()),
  };
}

export function parseFields(text: string): FieldFormat[] {
  return text.split('\n').flatMap((line) => parseField(line) ?? []);
}

/** The formats of a file by event id. It may hold thousands, so each is parsed only when needed. */
export class EventFormats {
  private readonly texts = new Map<number, { name: string; text: string }>();

  add(text: string): void {
    const [, name, id] = /^name: *(\S+)\s+ID: *(\d+)/.exec(text) ?? [];
    if (name !== undefined) this.texts.set(Number(id), { name, text });
  }

  named(wanted: string): EventFormat | undefined {
    const found = [...this.texts].find(([, { name }]) => name === wanted);
    return found && this.get(found[0]);
  }

  get(id: number): EventFormat | undefined {
    const found = this.texts.get(id);
    if (!found) return undefined;
    const { name, text } = found;
    const [head] = text.split('\nprint fmt:', 1);
    const printFormat = text.slice(head.length + '\nprint fmt:'.length).trim();
    return { name, id, fields: parseFields(head), printFormat };
  }
}
