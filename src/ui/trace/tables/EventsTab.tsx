import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useCallback, useEffect, useMemo, useState } from 'react';
import { isFigure } from '../../../base/table';
import { threadTrack } from '../../../base/tracks';
import { formatCount, formatPercent, plural } from '../../../base/units';
import type { EventQuery } from '../../../engine/trace-queries/event-filter';
import { IconButton } from '../../kit/Button';
import { DataCell } from '../../kit/DataTable';
import { SelectField, Switch, TextInput } from '../../kit/fields';
import { HeaderCell, TableFrame } from '../../kit/TableFrame';
import { showError } from '../../shell/messages';
import { useClockBase } from '../common/labels';
import { SaveTable } from '../common/TraceTable';
import { useScope, useTabView, useTrace, useTraceAnswer, useTraceView } from '../session/context';
import { selectedThreadOf } from '../session/view-state';
import { PlotMenu } from './PlotMenu';
import styles from './Tables.module.css';

/** Browsers cap the height of an element, so very long lists come in pages. */
const PAGE_ROWS = 100_000;
const FETCH_ROWS = 64;
/** Of the columns after the time. They are fixed, since only the rows in view are known. */
const WIDTHS = ['3rem', '4.6rem', '8.5rem', '4.5rem', '11rem', 'minmax(20rem, 1fr)'];

function Filters() {
  const { eventNames, cpus } = useTrace().info;
  const [{ name = '', cpu = -1, text = '', ofSelection = false }, change] = useTabView('events');
  const hasSelection = useTraceView((view) => selectedThreadOf(view) !== undefined);
  const names = eventNames.map(([value, count]) => ({
    value,
    label: `${value} (${formatCount(count)})`,
  }));
  return (
    <>
      <TextInput
        type="search"
        label="Search events"
        placeholder="Words, prev_state=D, prio<100"
        title='Words are found anywhere. field=value takes the whole value, or a pattern with *; also !=, < and >, and cpu, tid and task for any event. Put "two words" in quotes.'
        maxLength={1000}
        value={text}
        onChange={(next) => change({ text: next })}
      />
      <SelectField
        label="Event"
        value={name}
        options={[{ value: '', label: 'All' }, ...names]}
        onChange={(next) => change({ name: next || undefined })}
      />
      <SelectField
        label="CPU"
        value={cpu}
        options={[
          { value: -1, label: 'All' },
          ...cpus.map((value) => ({ value, label: String(value) })),
        ]}
        onChange={(next) => change({ cpu: next < 0 ? undefined : next })}
      />
      <Switch
        label="Selected thread only"
        value={ofSelection && hasSelection}
        disabled={!hasSelection}
        onChange={(next) => change({ ofSelection: next })}
      />
    </>
  );
}

/** Asks again and again while a search is under way. */
function useMatches(filter: EventQuery, first: number, last: number) {
  const [turn, setTurn] = useState(0);
  const offset = first - (first % FETCH_ROWS);
  const count = Math.ceil((last + 1 - offset) / FETCH_ROWS) * FETCH_ROWS;
  const { value, pending, error } = useTraceAnswer('trace', 'eventPage', [
    filter,
    offset,
    count,
    turn,
  ]);
  if (value && value.shareSearched < 1 && !pending && !error) setTurn(turn + 1);
  return { matches: value, error };
}

function EventList({ filter }: { filter: EventQuery }) {
  const { ask, view } = useTrace();
  const baseNs = useClockBase();
  const selectedNs = useTraceView((view) => view.selection?.ns);
  const selectedThread = useTraceView(selectedThreadOf);
  const [position, setPosition] = useState({ filter, page: 0, index: -1, ns: NaN });
  const { page, index: selected } = position.filter === filter ? position : { page: 0, index: -1 };
  const [[first, last], setVisible] = useState([0, 0]);
  const onVisibleRows = useCallback((...rows: [number, number]) => setVisible(rows), []);
  const start = page * PAGE_ROWS;
  const { matches, error } = useMatches(filter, start + first, start + last);
  const total = matches?.table.total ?? 0;
  const columns = matches?.table.columns ?? [];
  /** Where a row of this page lies among those that have been fetched. */
  const fetched = (index: number) => start + index - (matches?.offset ?? 0);
  const textAt = (index: number, id: string) =>
    columns.find((column) => column.id === id)?.values[fetched(index)];

  // A selection made elsewhere brings its first event into view.
  useEffect(() => {
    if (selectedThread === undefined || selectedNs === undefined) return;
    if (selectedNs === position.ns && position.filter === filter) return;
    void ask('eventIndexOfSlice', filter, selectedThread, selectedNs).then(
      (at) =>
        setPosition({
          filter,
          page: Math.floor(Math.max(at, 0) / PAGE_ROWS),
          index: at % PAGE_ROWS,
          ns: selectedNs,
        }),
      showError,
    );
  }, [ask, filter, selectedThread, selectedNs, position.ns, position.filter]);

  const onSelect = (index: number) => {
    const target = matches?.table.targets?.[fetched(index)];
    setPosition({ filter, page, index, ns: target?.fromNs ?? selectedNs ?? NaN });
    if (!target) return;
    const track = filter.thread === undefined ? target.track : threadTrack(filter.thread);
    view.set({ cursorNs: target.fromNs });
    view.goTo({ track, ns: target.fromNs });
  };
  const cells = (index: number) =>
    columns.map((column) => (
      <DataCell key={column.id} row={fetched(index)} {...{ column, baseNs }} />
    ));
  const turnTo = (next: number) => setPosition({ ...position, filter, page: next, index: 0 });
  const searching =
    matches && matches.shareSearched < 1
      ? ` in the first ${formatPercent(matches.shareSearched, 0)}`
      : '';
  return (
    <div className={styles.events}>
      <div className={styles.filters}>
        <Filters />
        <p role="status">{error ?? plural(total, 'event') + searching}</p>
        {total > PAGE_ROWS && (
          <>
            <IconButton
              icon={ChevronLeft}
              label="Previous page"
              disabled={page === 0}
              onClick={() => turnTo(page - 1)}
            />
            {`Page ${page + 1} of ${Math.ceil(total / PAGE_ROWS)}`}
            <IconButton
              icon={ChevronRight}
              label="Next page"
              disabled={start + PAGE_ROWS >= total}
              onClick={() => turnTo(page + 1)}
            />
          </>
        )}
        <PlotMenu
          event={
            filter.name ??
            (selected >= 0 ? (textAt(selected, 'event') as string | undefined) : undefined)
          }
        />
        <SaveTable what="events" load={() => ask('allEvents', filter)} />
      </div>
      <TableFrame
        label="Events"
        widths={[`${String(baseNs).length > 15 ? 11.5 : 9}rem`, ...WIDTHS]}
        header={columns.map((column) => (
          <HeaderCell key={column.id} figure={isFigure(column)}>
            {column.title}
          </HeaderCell>
        ))}
        rowCount={Math.max(Math.min(total - start, PAGE_ROWS), 0)}
        empty={matches?.shareSearched === 1 && `No event matches. ${matches.hint ?? ''}`}
        {...{ cells, selected, onSelect, onVisibleRows }}
      />
      {selected >= 0 && textAt(selected, 'event') && (
        <pre
          className={styles.fields}
        >{`${textAt(selected, 'event')}: ${textAt(selected, 'fields')}`}</pre>
      )}
    </div>
  );
}

export function EventsTab() {
  const [{ name, cpu, text }] = useTabView('events');
  const thread = useTraceView((view) =>
    view.events?.ofSelection ? selectedThreadOf(view) : undefined,
  );
  const scope = useScope();
  const filter = useMemo(
    () => ({ name, cpu, text, thread, ...scope }),
    [name, cpu, text, thread, scope],
  );
  return <EventList filter={filter} />;
}
