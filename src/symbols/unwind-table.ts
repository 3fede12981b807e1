/** What a value is worked out from. */
export enum Base {
  /** By a rule that is not followed here. */
  Unknown = 0,
  /** A register keeps its value. */
  Same = 1,
  /** There is no caller. */
  Undefined = 2,
  Cfa = 3,
  StackPointer = 4,
  FramePointer = 5,
  /** For the CFA: the word that the pointer and the offset lead to. */
  AtStackPointer = 6,
  AtFramePointer = 7,
  /** For the CFA in x86-64's PLT, where it depends on the instruction. */
  Plt = 8,
}

export type Rule = readonly [base: Base, offset: number];

/** How to get from a frame to its caller's. The two registers are saved at their rule's address. */
export interface FrameRules {
  cfa: Rule;
  returnAddress: Rule;
  framePointer: Rule;
  /** The caller was interrupted, so its address follows no call. */
  isSignal: boolean;
}

/** From `starts[n]` up to the next start, `rules[ruleIndexes[n]]` holds; none does where that is -1. */
export interface UnwindTable {
  starts: number[];
  ruleIndexes: number[];
  rules: FrameRules[];
}
