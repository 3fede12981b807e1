import { MIGRATE, Role } from '../trace/known-events';
import type { Row, Trace } from '../trace/trace';
import { countOf, rolesByType } from './recorded-events';
import { orderIndexAt } from './event-search';

export interface Migration {
  row: Row;
  fromCpu: number;
  toCpu: number;
}

/** Finds the sched_migrate_task events of one task. */
export class Migrations {
  private readonly roles: Uint8Array;
  private readonly recorded: boolean;

  constructor(private readonly trace: Trace) {
    this.roles = rolesByType(trace);
    this.recorded = countOf(trace, Role.Migrate) > 0;
  }

  of(tid: number, fromNs: number, toNs: number): Migration[] {
    const { trace, roles } = this;
    const { type, time, args, argStart } = trace.events;
    const moves: Migration[] = [];
    if (!this.recorded) return moves;
    for (let index = orderIndexAt(trace, fromNs); index < trace.order.length; index++) {
      const row = trace.order[index];
      if (time[row] > toNs) break;
      const at = argStart[row];
      if (roles[type[row]] !== Role.Migrate || args[at + MIGRATE.at.tid] !== tid) continue;
      moves.push({
        row,
        fromCpu: args[at + MIGRATE.at.fromCpu],
        toCpu: args[at + MIGRATE.at.toCpu],
      });
    }
    return moves;
  }
}
