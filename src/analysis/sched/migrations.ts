import type { EventKind } from '../../trace/event-kind';
import { MIGRATE } from '../../trace/events/sched';
import type { Row, Trace } from '../../trace/trace';
import { countOf, kindsByType } from '../recorded-events';
import { orderIndexAt } from '../event-search';

export interface Migration {
  row: Row;
  fromCpu: number;
  toCpu: number;
}

/** Finds the sched_migrate_task events of one task. */
export class Migrations {
  private readonly kinds: EventKind[];
  readonly recorded: boolean;

  constructor(private readonly trace: Trace) {
    this.kinds = kindsByType(trace);
    this.recorded = countOf(trace, MIGRATE) > 0;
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
    const { events } = this.trace;
    return { row, fromCpu: MIGRATE.fromCpu.of(events, row), toCpu: MIGRATE.toCpu.of(events, row) };
  }

  private visit(fromNs: number, toNs: number, take: (tid: number, row: Row) => unknown): void {
    const { trace, kinds } = this;
    const { type, time } = trace.events;
    if (!this.recorded) return;
    for (let index = orderIndexAt(trace, fromNs); index < trace.order.length; index++) {
      const row = trace.order[index];
      if (time[row] > toNs) break;
      if (kinds[type[row]] === MIGRATE) take(MIGRATE.tid.of(trace.events, row), row);
    }
  }
}
