import { MIGRATE, Role } from '../../trace/known-events';
import type { Row, Trace } from '../../trace/trace';
import { countOf, rolesByType } from '../recorded-events';
import { orderIndexAt } from '../event-search';

export interface Migration {
  row: Row;
  fromCpu: number;
  toCpu: number;
}

/** Finds the sched_migrate_task events of one task. */
export class Migrations {
  private readonly roles: Uint8Array;
  readonly recorded: boolean;

  constructor(private readonly trace: Trace) {
    this.roles = rolesByType(trace);
    this.recorded = countOf(trace, Role.Migrate) > 0;
  }

  of(tid: number, fromNs: number, toNs: number): Migration[] {
    const moves: Migration[] = [];
    this.visit(fromNs, toNs, (moved, row) => moved === tid && moves.push(this.at(row)));
    return moves;
  }

  /** Every task's rows, in time order. */
  rowsByTid(): Map<number, Row[]> {
    const rows = new Map<number, Row[]>();
    this.visit(0, Infinity, (tid, row) => rows.get(tid)?.push(row) ?? rows.set(tid, [row]));
    return rows;
  }

  at(row: Row): Migration {
    const { args, argStart } = this.trace.events;
    const { fromCpu, toCpu } = MIGRATE.at;
    return { row, fromCpu: args[argStart[row] + fromCpu], toCpu: args[argStart[row] + toCpu] };
  }

  private visit(fromNs: number, toNs: number, take: (tid: number, row: Row) => unknown): void {
    const { trace, roles } = this;
    const { type, time, args, argStart } = trace.events;
    if (!this.recorded) return;
    for (let index = orderIndexAt(trace, fromNs); index < trace.order.length; index++) {
      const row = trace.order[index];
      if (time[row] > toNs) break;
      if (roles[type[row]] === Role.Migrate) take(args[argStart[row] + MIGRATE.at.tid], row);
    }
  }
}
