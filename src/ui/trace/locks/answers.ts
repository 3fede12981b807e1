import type { Result } from '../../../engine/areas';

export type Overview = Result<'locks', 'overview'>;
export type LockGraph = Result<'locks', 'graph'>;
