import { Bookmark, BookmarkX, Check, Search, Undo2, X } from 'lucide-react';
import type { CSSProperties } from 'react';
import { counterList, counterName } from '../../base/counter-names';
import type { AssignPlay } from '../../engine/areas/assign';
import styles from './Board.module.css';
import { Edges } from './Edges';
import { allCounters, edgeObstacle } from './edits';
import { EventName } from './EventName';
import { counterMark, eventMark, type Frame, holderOf, type Mark } from './frame';
import { Word } from './terms';

interface Props {
  play: AssignPlay;
  frame: Frame;
  selected: number | null;
  onSelect: (event: number | null) => void;
  onToggleEdge: (event: number, counter: number) => void;
}

const MARK_ICONS: Partial<Record<Mark, typeof X>> = {
  trying: Search,
  barred: X,
  short: X,
  held: Check,
  solution: Check,
  released: Undo2,
};

function Port({ mark }: { mark: Mark }) {
  const Icon = MARK_ICONS[mark];
  return <span className={styles.port}>{Icon && <Icon aria-hidden />}</span>;
}

function EventNode({ play, frame, selected, onSelect, event }: Props & { event: number }) {
  const { name, allowed, overlap, pair } = play.events[event];
  const mark = eventMark(frame, event);
  const isSaved = frame.stack.some((saved) => saved.event === event);
  const Flag = frame.kind === 'drop' && frame.event === event ? BookmarkX : Bookmark;
  const place = frame.held[event] >= 0 ? `on ${counterName(frame.held[event])}` : 'not placed';
  const description = `${name}: may use ${counterList(allowed) || 'no counter'}; ${place}`;
  return (
    <button
      className={styles.event}
      data-mark={mark}
      data-current={frame.event === event}
      aria-pressed={selected === event}
      aria-label={description}
      title={description}
      onClick={() => onSelect(selected === event ? null : event)}
    >
      <span className={styles.weight}>{allowed.length}</span>
      <span className={styles.name}>
        <EventName name={name} />
      </span>
      {overlap && (
        <span className={styles.flag} data-saved={isSaved}>
          <Flag aria-hidden />
          overlap
        </span>
      )}
      {pair && <span className={styles.flag}>pair</span>}
      <Port mark={mark} />
    </button>
  );
}

function CounterNode({
  play,
  frame,
  selected,
  onToggleEdge,
  counter,
}: Props & { counter: number }) {
  const holder = holderOf(play, frame, counter);
  const mark = counterMark(play, frame, counter);
  const isInTheWay =
    (frame.kind === 'try' || frame.kind === 'fail') && frame.barred.includes(counter);
  const holderName = holder ? play.events[holder.event].name : '';
  const body = (
    <>
      <span data-mark={isInTheWay ? 'barred' : mark}>
        <Port mark={isInTheWay ? 'barred' : mark} />
      </span>
      <span className={styles.label}>{counterName(counter)}</span>
      <span className={styles.slot}>
        {holder && (
          <span key={holder.event} title={holderName} data-upper={holder.isUpperHalf}>
            {holder.isUpperHalf ? 'other half' : <EventName name={holderName} />}
          </span>
        )}
      </span>
    </>
  );
  if (selected === null || edgeObstacle(play.scenario, selected, counter)) {
    return (
      <div className={styles.counter} data-mark={mark}>
        {body}
      </div>
    );
  }
  const { name, allowed } = play.events[selected];
  const action = `${allowed.includes(counter) ? 'Forbid' : 'Allow'} ${counterName(counter)} for ${name}`;
  return (
    <button
      className={styles.counter}
      data-mark={mark}
      title={action}
      aria-label={action}
      onClick={() => onToggleEdge(selected, counter)}
    >
      {body}
    </button>
  );
}

/** Events on the left in the order of their visits, counters on the right, allowed edges between. */
export function Board(props: Props) {
  const { play, frame, selected, onToggleEdge } = props;
  const counters = allCounters(play.scenario.counters);
  const rows = Math.max(play.order.length, counters.length, 1);
  const longest = Math.max(0, ...play.events.map(({ name }) => name.length));
  return (
    <div className={styles.frame}>
      <div
        className={styles.board}
        style={{ '--rows': rows, '--longest': longest } as CSSProperties}
      >
        <h2>
          Events, by rising <Word term="weight" />
        </h2>
        <h2 className={styles.countersTitle}>Counters</h2>
        <ol aria-label="Events in the order of their visits">
          {play.order.map((event) => (
            <li key={event}>
              <EventNode {...props} event={event} />
            </li>
          ))}
        </ol>
        <div className={styles.between}>
          <Edges {...{ play, frame, counters }} focus={selected} onEdgeClick={onToggleEdge} />
        </div>
        <ol aria-label="Counters">
          {counters.map((counter) => (
            <li key={counter}>
              <CounterNode {...props} counter={counter} />
            </li>
          ))}
        </ol>
      </div>
    </div>
  );
}
