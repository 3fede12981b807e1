import { Bell, Skull } from 'lucide-react';
import type { AlertState } from '../../models/races/alert-swap';
import type { LastMatchState } from '../../models/races/last-match';
import type { WakeupState } from '../../models/races/wakeup-state';
import type { Lane, Look } from './Lanes';
import styles from './scenes.module.css';

function timelineState(state: WakeupState, isAsleep: boolean): Look {
  if (state.recorded === null) return 'running';
  return isAsleep && !state.wakeup ? 'sleeping' : 'runnable';
}

/** The task's true timeline, and the one that a viewer would draw from the trace. */
export function wakeupLanes(states: WakeupState[]): Lane[] {
  const truth = states.map((state) => timelineState(state, state.slept));
  const drawn = states.map((state, step) =>
    timelineState(state, state.recorded === 'S') === truth[step] ? truth[step] : 'wrong',
  );
  return [
    { title: 'The truth', looks: truth },
    { title: 'Trace draws', looks: drawn },
  ];
}

/** The events that the run has emitted, in order. */
export function WakeupTrace({ states }: { states: WakeupState[] }) {
  const events = states.flatMap((state, step) => {
    const before = states[Math.max(step - 1, 0)];
    if (state.waking !== before.waking) return { text: 'sched_waking', isWrong: false };
    if (state.wakeup !== before.wakeup) return { text: 'sched_wakeup', isWrong: false };
    if (state.recorded === before.recorded) return [];
    const isWrong = state.slept && state.recorded === 'R';
    return { text: `sched_switch prev_state=${state.recorded}`, isWrong };
  });
  return (
    <div className={styles.trace}>
      <h3>In the trace</h3>
      {events.length === 0 && <span>nothing yet</span>}
      {events.map(({ text, isWrong }) => (
        <code key={text} data-wrong={isWrong}>
          {text}
          {isWrong && ' ✕'}
        </code>
      ))}
    </div>
  );
}

function blockNote({ headers, wiped, mark, position }: AlertState, block: number): string {
  if (block === wiped) return 'full, but flag wiped';
  if (block === headers.length - 1) return 'full, not read yet';
  if (headers[block].f) return block < mark ? 'full, published' : 'full';
  return block === position ? 'filling' : 'ready';
}

export function Blocks({ state }: { state: AlertState }) {
  const { headers, position, mark, wiped, overflowing } = state;
  const last = headers.length - 1;
  return (
    <ol className={styles.blocks} aria-label="Sample-data blocks">
      {headers.map(({ f, a }, block) => (
        <li key={block} data-wiped={block === wiped}>
          <span className={styles.marker} data-actor="A">
            {block === mark && block < last && <span>▼ alert_mark</span>}
          </span>
          <div
            className={styles.block}
            data-fill={f || block === wiped ? 'full' : block === position ? 'part' : 'none'}
          >
            <strong>Block {block}</strong>
            <code>
              f={+f} a={+a}
              {a && <Bell aria-hidden />}
            </code>
            <small>{blockNote(state, block)}</small>
          </div>
          <span className={styles.marker} data-actor="B">
            {block === position && <span>▲ hardware{overflowing && ', dropping'}</span>}
          </span>
        </li>
      ))}
    </ol>
  );
}

/** Who points at the thread, and which of those pointers are counted. */
export function Pointers({ state }: { state: LastMatchState }) {
  const { inTree, cached, held, refs, crashed } = state;
  const pointers = [
    { name: 'the tree', kind: inTree || (state.b !== null && refs > 0) ? 'reference' : 'no' },
    { name: 'last_match', kind: cached ? 'pointer' : 'no' },
    { name: "worker A's th", kind: held },
  ];
  if (!inTree && pointers[0].kind !== 'no') pointers[0].name = 'worker B';
  return (
    <div className={styles.pointers} data-freed={refs === 0}>
      {pointers.map(({ name, kind }, row) => (
        <p key={row}>
          <span>{name}</span>
          <span className={styles.arrow} data-kind={kind}>
            {kind === 'no' && 'nothing'}
            {kind === 'reference' && 'counted reference'}
            {kind === 'pointer' && (refs === 0 ? 'dangling pointer' : 'pointer, not counted')}
          </span>
        </p>
      ))}
      <div className={styles.thread}>
        {crashed && <Skull aria-hidden />}
        <strong>Thread T</strong>
        <span>{refs === 0 ? 'freed' : inTree ? 'live' : 'on the dead list'}</span>
        <code>refcnt {refs}</code>
      </div>
    </div>
  );
}
