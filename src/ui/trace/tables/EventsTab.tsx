import { ChevronLeft, ChevronRight, Download } from 'lucide-react';
import { useCallback, useEffect, useMemo, useState } from 'react';
import { formatCount, formatPercent, plural } from '../../../base/units';
import type { EventFilter } from '../../../engine/trace-queries/event-filter';
import type { EventLine } from '../../../engine/trace-queries/events';
import { IconButton } from '../../kit/Button';
import { downloadCsv } from '../../kit/csv';
import { SelectField, Switch, TextInput } from '../../kit/fields';
import { Cell, HeaderCell, TableFrame } from '../../kit/TableFrame';
import { showError } from '../../shell/messages';
import { useClock } from '../common/labels';
import { useTabView, useTrace, useTraceAnswer, useTraceView } from '../session/context';
import styles from './Tables.module.css';

/** Browsers cap the height of an element, so very long lists come in pages. */
const PAGE_ROWS = 100_000;
const FETCH_ROWS = 64;
const TITLES = ['Time (s)', 'CPU', 'Task', 'Context', 'Event', 'Fields'];
const WIDTHS = ['10.5rem', '3rem', '11rem', '4.5rem', '11rem', 'minmax(20rem, 1fr)'];

function Filters() {
  const { eventNames, cpus } = useTrace().info;
  const [{ name = '', cpu = -1, text = '', ofSelection = false }, change] = useTabView('events');
  const hasSelection = useTraceView((view) => view.selection !== null);
  const names = eventNames.map(([value, count]) => ({
    value,
    label: `${value} (${formatCount(count)})`,
  }));
  return (
    <>
      <TextInput
        type="search"
        label="Search events"
        placeholder="Search names and fields"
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
function useMatches(filter: EventFilter, first: number, last: number) {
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

function EventList({ filter }: { filter: EventFilter }) {
  const { ask, view } = useTrace();
  const clock = useClock();
  const selectedNs = useTraceView((view) => view.selection?.ns);
  const selectedThread = useTraceView((view) => view.selection?.thread);
  const [position, setPosition] = useState({ filter, page: 0, index: -1, ns: NaN });
  const { page, index: selected } = position.filter === filter ? position : { page: 0, index: -1 };
  const [[first, last], setVisible] = useState([0, 0]);
  const onVisibleRows = useCallback((...rows: [number, number]) => setVisible(rows), []);
  const start = page * PAGE_ROWS;
  const { matches, error } = useMatches(filter, start + first, start + last);
  const total = matches?.total ?? 0;
  const lineAt = (index: number): EventLine | undefined =>
    matches?.lines[start + index - matches.offset];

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
    const line = lineAt(index);
    const thread = filter.thread ?? line?.thread;
    setPosition({
      filter,
      page,
      index,
      ns: line && thread !== undefined ? line.ns : (selectedNs ?? NaN),
    });
    if (!line) return;
    view.set({ cursorNs: line.ns });
    if (thread === undefined) view.panTo(line.ns);
    else view.goTo({ thread, ns: line.ns });
  };
  const cells = (index: number) => {
    const line = lineAt(index);
    const texts = line
      ? [
          clock(line.ns),
          line.cpu,
          `${line.task} ${line.tid ?? ''}`,
          line.context,
          line.name,
          line.fields,
        ]
      : [];
    return TITLES.map((title, column) => (
      <Cell key={title} figure={column < 2} title={column === 5 ? line?.fields : undefined}>
        {texts[column]}
      </Cell>
    ));
  };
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
        <IconButton
          icon={Download}
          label="Export the events as CSV"
          onClick={() =>
            void ask('eventsCsv', filter).then(
              (rows) => downloadCsv('perfloupe-events.csv', rows),
              showError,
            )
          }
        />
      </div>
      <TableFrame
        label="Events"
        widths={WIDTHS}
        header={TITLES.map((title, column) => (
          <HeaderCell key={title} figure={column < 2}>
            {title}
          </HeaderCell>
        ))}
        rowCount={Math.max(Math.min(total - start, PAGE_ROWS), 0)}
        empty={matches?.shareSearched === 1 && 'No event matches.'}
        {...{ cells, selected, onSelect, onVisibleRows }}
      />
      {selected >= 0 && lineAt(selected) && (
        <pre
          className={styles.fields}
        >{`${lineAt(selected)?.name}: ${lineAt(selected)?.fields}`}</pre>
      )}
    </div>
  );
}

export function EventsTab() {
  const [{ name, cpu, text }] = useTabView('events');
  const thread = useTraceView((view) =>
    view.events?.ofSelection ? view.selection?.thread : undefined,
  );
  const range = useTraceView((view) => view.range ?? undefined);
  const filter = useMemo(
    () => ({ name, cpu, text, thread, range }),
    [name, cpu, text, thread, range],
  );
  return <EventList filter={filter} />;
}
