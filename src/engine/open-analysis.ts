import type { Analysis } from '../analysis/analyse';
import type { ScopeChoice } from '../analysis/scope';

let current: Analysis | undefined;

/** A worker holds one trace for all its life. */
export function holdAnalysis(analysis: Analysis): void {
  current = analysis;
}

export function currentAnalysis(): Analysis {
  if (!current) throw new Error('No trace is open in this worker.');
  return current;
}

export const currentScope = (choice: ScopeChoice) => currentAnalysis().scopeOf(choice);
