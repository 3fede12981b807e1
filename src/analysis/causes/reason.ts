import { Cause, CAUSE_LOOKS } from '../../base/causes';

/** A cause with its evidence. All its parts are plain data. */
export interface Reason {
  cause: Cause;
  /** What the thread was in: a system call's name, `a page fault`, or `work NAME`. */
  within?: string;
  /** The kernel function that put it to sleep. */
  blockedIn?: string;
  device?: string;
  /** `mutex 0x…`, of which the first word is the lock's kind. */
  lock?: string;
  /** The index of the lock's owner, or of the waker. */
  thread?: number;
  isInferred?: boolean;
  /** The interrupt that woke it, or that it was under. */
  interrupt?: string;
  /** What has no field above, as a phrase. */
  note?: string;
}

/** Stores each distinct reason once. A bare cause's id is that cause. */
export class ReasonTable {
  readonly all: Reason[] = CAUSE_LOOKS.map((_, cause) => ({ cause }));
  private readonly ids = new Map<string | number, number>(
    this.all.map(({ cause }) => [cause, cause]),
  );

  intern(reason: Reason): number {
    const {
      cause,
      thread = -1,
      within,
      blockedIn,
      device,
      lock,
      interrupt,
      note,
      isInferred,
    } = reason;
    const number = cause + 16 * (thread + 1);
    const key =
      (within ?? blockedIn ?? device ?? lock ?? interrupt ?? note)
        ? [number, within, blockedIn, device, lock, interrupt, note, isInferred].join('\0')
        : number;
    let id = this.ids.get(key);
    if (id === undefined) this.ids.set(key, (id = this.all.push(reason) - 1));
    return id;
  }
}

type ThreadLabel = (thread: number) => string;

/** "in fdatasync, blocked in folio_wait_bit, on 254,0, woken by virtio1-req.0". Empty where there is no evidence. */
export function phraseOf(reason: Reason, labelOf: ThreadLabel, onDevice = ''): string {
  const { cause, within, blockedIn, device, lock, thread, isInferred, interrupt, note } = reason;
  const who = thread === undefined ? interrupt : labelOf(thread);
  const verb = cause === Cause.Interrupts ? 'under' : cause === Cause.Lock ? 'held by' : 'woken by';
  return [
    within && `in ${within}`,
    blockedIn && `blocked in ${blockedIn}`,
    device && `on ${device}${onDevice}`,
    lock && `on ${lock}`,
    who && `${verb} ${who}${isInferred ? ' (inferred)' : ''}`,
    note,
  ]
    .filter(Boolean)
    .join(', ');
}

/** The one part that says most, in words that hold in another run too: no address and no tid. */
export function culpritOf(reason: Reason, nameOf: ThreadLabel): string {
  const { cause, within, blockedIn, device, thread, interrupt, note } = reason;
  if (thread !== undefined && (cause === Cause.Lock || cause === Cause.Thread))
    return phraseOf({ cause, thread }, nameOf);
  if (thread !== undefined && cause === Cause.Other && !within && !blockedIn)
    return phraseOf({ cause, thread, note }, nameOf);
  const [part = {}] = Object.entries({ within, device, blockedIn, interrupt, note })
    .filter(([, value]) => value)
    .map((entry) => Object.fromEntries([entry]));
  return cause === Cause.Lock && note ? note : phraseOf({ cause, ...part }, nameOf);
}

/** For a place that tells of the wakeup by itself. */
export const withoutWaker = ({ cause, within, blockedIn, device, lock, note }: Reason): Reason => ({
  cause,
  within,
  blockedIn,
  device,
  lock,
  note: note?.includes('interrupt') ? undefined : note,
});
