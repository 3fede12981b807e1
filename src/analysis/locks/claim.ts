/** Who held a lock and how that is known, packed into one number so that columns can hold it. */
export type Claim = number;

/** What a claim holds in place of a thread's index. */
export const Holder = {
  Unknown: -1,
  Readers: -2,
  /** Released, and the waiter that was woken has not taken it yet. */
  HandOver: -3,
} as const;

export type Evidence = 'read' | 'inferred';

export const readClaim = (holder: number): Claim => 2 * holder + 1;
export const inferredClaim = (holder: number): Claim => 2 * holder;
export const NO_CLAIM = inferredClaim(Holder.Unknown);

export const holderOf = (claim: Claim) => claim >> 1;
export const isRead = (claim: Claim) => (claim & 1) === 1;

export function evidenceOf(claim: Claim): Evidence | null {
  if (claim === NO_CLAIM) return null;
  return isRead(claim) ? 'read' : 'inferred';
}
