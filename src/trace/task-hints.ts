import type { StringId } from './string-table';
import { UNKNOWN_TID, type TaskHint } from './trace';

const RECENT_SLOTS = 1 << 12;

/** The pid and name last given for some tids. Most lines of a text repeat those, and then cost no lookup. */
export class RecentTasks {
  private readonly recent = new Int32Array(3 * RECENT_SLOTS).fill(UNKNOWN_TID);

  isRepeated(tid: number, pid: number, name: StringId): boolean {
    const { recent } = this;
    const slot = 3 * (tid & (RECENT_SLOTS - 1));
    if (recent[slot] === tid && recent[slot + 1] === pid && recent[slot + 2] === name) return true;
    recent[slot] = tid;
    recent[slot + 1] = pid;
    recent[slot + 2] = name;
    return false;
  }

  forget(): void {
    this.recent.fill(UNKNOWN_TID);
  }
}

/** Keeps what is said about each task, where that is news. */
export class TaskHints {
  readonly all: TaskHint[] = [];
  private readonly latest = new Map<number, TaskHint>();
  private readonly recent = new RecentTasks();

  add(tid: number, pid: number, name: StringId, time: number): void {
    if (!this.recent.isRepeated(tid, pid, name)) this.compare({ tid, pid, name, time });
  }

  private compare(hint: TaskHint): void {
    const { tid, pid, name } = hint;
    const last = this.latest.get(tid);
    if (last && (pid === last.pid || pid === UNKNOWN_TID) && (name === last.name || !name)) return;
    this.all.push(hint);
    this.latest.set(tid, hint);
  }
}
