import { ChartLine, Play, Square } from 'lucide-react';
import { Popover } from 'radix-ui';
import { formatCount, formatDuration, plural } from '../../../base/units';
import { Button } from '../../kit/Button';
import { Menu } from '../../kit/Menu';
import { showError } from '../../shell/messages';
import { SaveTable } from '../common/TraceTable';
import { addSeries } from '../session/added-tracks';
import { useScope } from '../session/context';
import styles from './Query.module.css';
import type { Outcome, QueryRunner, QueryState } from './runner';

function outcomeText({ table: { rowCount, total, targets }, ms }: Outcome): string {
  const rows = `${plural(total, 'row')} in ${formatDuration(Math.round(ms) * 1e6)}`;
  if (total > rowCount) return `${rows}. The first ${formatCount(rowCount)} are shown and sorted.`;
  return targets ? `${rows}. Click one to see it on the timeline.` : rows;
}

function statusOf({ sql: ran, step, outcome, isCancelled }: QueryState, sql: string): string {
  if (step) return step;
  if (ran === sql) return outcome ? outcomeText(outcome) : isCancelled ? 'Cancelled.' : '';
  return outcome ? 'This result is of an earlier query.' : '';
}

function AddTrack({ runner, columns }: { runner: QueryRunner; columns: string[] }) {
  const add = (title: string) =>
    void runner
      .series(title)
      .then((points) => addSeries(runner.session.view, { title, points }))
      .catch(showError);
  const button = (onClick?: () => void) => (
    <Button
      icon={ChartLine}
      variant="quiet"
      disabled={columns.length === 0}
      title="Draws a column of numbers on the timeline. The result needs a column ns or begin_ns."
      onClick={onClick}
    >
      Add as track
    </Button>
  );
  if (columns.length <= 1) return button(() => add(columns[0]));
  return (
    <Menu trigger={button()}>
      {columns.map((column) => (
        <Popover.Close key={column} asChild>
          <Button variant="quiet" onClick={() => add(column)}>
            {column}
          </Button>
        </Popover.Close>
      ))}
    </Menu>
  );
}

export function QueryBar(props: { runner: QueryRunner; state: QueryState; sql: string }) {
  const { runner, state, sql } = props;
  const { range, search } = useScope();
  return (
    <div className={styles.bar}>
      <Button icon={Play} variant="primary" title="Ctrl+Enter" onClick={() => void runner.run(sql)}>
        Run
      </Button>
      {state.step && (
        <Button icon={Square} onClick={() => runner.cancel()}>
          Cancel
        </Button>
      )}
      <p role="status">
        {(range || search) && 'SQL covers the whole trace. '}
        {statusOf(state, sql)}
      </p>
      {state.outcome && (
        <>
          <AddTrack runner={runner} columns={state.outcome.plottable} />
          <SaveTable what="result" load={runner.exported} />
        </>
      )}
    </div>
  );
}
