import { bisector } from 'd3';
import { once } from '../../base/once';
import { MIGRATE } from '../../trace/events/sched';
import type { Row, Trace } from '../../trace/trace';
import { orderIndexAt } from '../event-search';
import { countOf, kindsByType } from '../recorded-events';

export interface Migration {
  row: Row;
  fromCpu: number;
  toCpu: number;
}

/** Finds the sched_migrate_task events of one task. */
export class Migrations {
  readonly recorded: boolean;
  /** Every task's rows, in time order. */
  readonly rowsByTid = once(() => {
    const rows = new Map<number, Row[]>();
    this.visit(-Infinity, Infinity, (tid, row) => rows.get(tid)?.push(row) ?? rows.set(tid, [row]));
    return rows;
  });
  /** How many events may still be looked through before an index of all is cheaper. */
  private scanBudget: number;

  constructor(private readonly trace: Trace) {
    this.recorded = countOf(trace, MIGRATE) > 0;
    this.scanBudget = trace.events.count;
  }

  of(tid: number, fromNs: number, toNs: number): Migration[] {
    const moves: Migration[] = [];
    if (this.scanBudget > 0) {
      this.visit(fromNs, toNs, (moved, row) => moved === tid && moves.push(this.at(row)));
      return moves;
    }
    const { time } = this.trace.events;
    const rows = this.rowsByTid().get(tid) ?? [];
    for (
      let at = bisector((row: Row) => time[row]).left(rows, fromNs);
      at < rows.length && time[rows[at]] <= toNs;
      at++
    )
      moves.push(this.at(rows[at]));
    return moves;
  }

  at(row: Row): Migration {
    const { events } = this.trace;
    return { row, fromCpu: MIGRATE.fromCpu.of(events, row), toCpu: MIGRATE.toCpu.of(events, row) };
  }

  private visit(fromNs: number, toNs: number, take: (tid: number, row: Row) => unknown): void {
    if (!this.recorded) return;
    const { trace } = this;
    const { type, time } = trace.events;
    const kinds = kindsByType(trace);
    const first = orderIndexAt(trace, fromNs);
    let index = first;
    for (; index < trace.order.length && time[trace.order[index]] <= toNs; index++) {
      const row = trace.order[index];
      if (kinds[type[row]] === MIGRATE) take(MIGRATE.tid.of(trace.events, row), row);
    }
    this.scanBudget -= 100 + index - first;
  }
}
