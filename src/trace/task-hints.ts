import type { StringId } from './string-table';
import { UNKNOWN_TID, type TaskHint } from './trace';

const RECENT_SLOTS = 1 << 12;

/** Keeps what is said about each task, where that is news. */
export class TaskHints {
  readonly all: TaskHint[] = [];
  private readonly latest = new Map<number, TaskHint>();
  /** A tid, and the pid and name last given for it. Most calls repeat those, and cost no lookup. */
  private readonly recent = new Int32Array(3 * RECENT_SLOTS).fill(UNKNOWN_TID);

  add(tid: number, pid: number, name: StringId, time: number): void {
    const { recent } = this;
    const slot = 3 * (tid & (RECENT_SLOTS - 1));
    if (recent[slot] === tid && recent[slot + 1] === pid && recent[slot + 2] === name) return;
    recent[slot] = tid;
    recent[slot + 1] = pid;
    recent[slot + 2] = name;
    this.compare({ tid, pid, name, time });
  }

  private compare(hint: TaskHint): void {
    const { tid, pid, name } = hint;
    const last = this.latest.get(tid);
    if (last && (pid === last.pid || pid === UNKNOWN_TID) && (name === last.name || !name)) return;
    this.all.push(hint);
    this.latest.set(tid, hint);
  }
}
