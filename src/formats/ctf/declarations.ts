/** What CTF metadata declares. Sizes and alignments are in bits. */

export interface IntegerType {
  kind: 'integer';
  size: number;
  align: number;
  signed: boolean;
  /** Undefined for the trace's own byte order. */
  littleEndian: boolean | undefined;
  radix: 2 | 8 | 10 | 16;
  /** An array of these is a string. */
  isCharacter: boolean;
  isFloat: boolean;
  /** The clock whose low bits this holds. */
  clock?: string;
  /** Set for an enumeration. */
  labels?: Label[];
  /** Set for a bit map. Their ranges are of bit numbers. */
  flags?: Label[];
  /** What a CTF 2 header means by this field. */
  roles?: string[];
  /** Of variable length, or with its bits in the opposite order. */
  coding?: 'leb128' | 'reversed';
}

export interface Label {
  name: string;
  from: number;
  to: number;
}

export interface Member {
  name: string;
  type: FieldType;
  /** CTF 2 puts no underscore before a name, and gives no name a meaning. */
  isCtf2?: boolean;
  /** The values that select this option of a variant, where its name does not. */
  ranges?: [from: number, to: number][];
}

/** From the scope, or else from the enclosing structure. A null goes up to the parent. */
export interface FieldLocation {
  scope: string | undefined;
  path: (string | null)[];
}

/** Text with no encoding is UTF-8. */
export type WideEncoding = 'utf-16be' | 'utf-16le' | 'utf-32be' | 'utf-32le';

export type FieldType =
  | IntegerType
  | { kind: 'string'; encoding?: WideEncoding }
  | { kind: 'struct'; members: Member[]; align: number }
  | { kind: 'variant'; members: Member[]; tag: string | FieldLocation | undefined }
  | ArrayType;

export interface ArrayType {
  kind: 'array';
  element: FieldType;
  /** A number, or the path of an earlier field. */
  length: number | string | FieldLocation;
  align?: number;
  encoding?: WideEncoding;
}

/** What an optional field holds when it is left out. */
export const ABSENT: FieldType = { kind: 'struct', members: [], align: 1 };

/** A `trace`, `env`, `clock`, `stream` or `event` block. */
export interface Block {
  kind: string;
  values: Map<string, string | bigint>;
  types: Map<string, FieldType>;
}

/** How deep types may nest. LTTng's deepest need 6. */
export const MAX_TYPE_DEPTH = 64;
