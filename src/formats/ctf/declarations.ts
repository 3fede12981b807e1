/** What CTF metadata declares. Sizes and alignments are in bits. */

export interface IntegerType {
  kind: 'integer';
  size: number;
  align: number;
  signed: boolean;
  /** Undefined for the trace's own byte order. */
  littleEndian: boolean | undefined;
  radix: 8 | 10 | 16;
  /** An array of these is a string. */
  isCharacter: boolean;
  isFloat: boolean;
  /** The clock whose low bits this holds. */
  clock?: string;
  /** Set for an enumeration. */
  labels?: Label[];
}

export interface Label {
  name: string;
  from: number;
  to: number;
}

export interface Member {
  name: string;
  type: FieldType;
}

export type FieldType =
  | IntegerType
  | { kind: 'string' }
  | { kind: 'struct'; members: Member[]; align: number }
  | { kind: 'variant'; members: Member[]; tag: string | undefined }
  /** The length is a number, or the path of an earlier field. */
  | { kind: 'array'; element: FieldType; length: number | string };

/** A `trace`, `env`, `clock`, `stream` or `event` block. */
export interface Block {
  kind: string;
  values: Map<string, string | bigint>;
  types: Map<string, FieldType>;
}

/** How deep types may nest. LTTng's deepest need 6. */
export const MAX_TYPE_DEPTH = 64;
