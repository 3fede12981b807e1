import { Check, CircleHelp, X } from 'lucide-react';
import { memo } from 'react';
import { plural } from '../../base/units';
import type { AssignPlay } from '../../engine/areas/assign';
import styles from './Answers.module.css';
import { Edges } from './Edges';
import { allCounters } from './edits';
import { type Algorithm, answerFrame, counterMark, eventMark } from './frame';

const TITLES = { greedy: 'Greedy', kernel: 'Kernel', optimal: 'Optimum' };

function summaryOf(play: AssignPlay, algorithm: Algorithm) {
  const count = play.events.length;
  if (algorithm === 'optimal') {
    const { placed } = play.optimal;
    const status = `${placed} of ${count} fit`;
    return { ok: placed === count, status, detail: 'Best possible' };
  }
  const { counters, cutShort, restores } = play[algorithm];
  const detail = algorithm === 'greedy' ? 'Never goes back' : plural(restores, 'backtrack');
  if (cutShort) return { ok: null, status: 'Stopped', detail };
  return { ok: counters !== null, status: counters ? 'Succeeds' : 'Fails', detail };
}

/** Memoised: it has every edge, and does not change with the step. */
const Thumbnail = memo(function Thumbnail(props: { play: AssignPlay; algorithm: Algorithm }) {
  const { play } = props;
  const frame = answerFrame(play, props.algorithm);
  const counters = allCounters(play.scenario.counters);
  return (
    <span className={styles.thumbnail} aria-hidden>
      <span className={styles.dots}>
        {play.order.map((event) => (
          <i key={event} data-mark={eventMark(frame, event)} />
        ))}
      </span>
      <span className={styles.edges}>
        <Edges {...{ play, frame, counters }} />
      </span>
      <span className={styles.dots}>
        {counters.map((counter) => (
          <i key={counter} data-mark={counterMark(play, frame, counter)} />
        ))}
      </span>
    </span>
  );
});

interface Props {
  play: AssignPlay;
  shown: Algorithm;
  onShow: (algorithm: Algorithm) => void;
}

/** Greedy, the kernel and the optimum, side by side. */
export function Answers({ play, shown, onShow }: Props) {
  return (
    <div className={styles.answers} role="group" aria-label="Answers">
      {(['greedy', 'kernel', 'optimal'] as const).map((algorithm) => {
        const { ok, status, detail } = summaryOf(play, algorithm);
        const Icon = ok === null ? CircleHelp : ok ? Check : X;
        return (
          <button
            key={algorithm}
            aria-pressed={algorithm === shown}
            onClick={() => onShow(algorithm)}
          >
            <span className={styles.words}>
              <strong>{TITLES[algorithm]}</strong>{' '}
              <span className={styles.status} data-ok={ok}>
                <Icon aria-hidden />
                {status}
              </span>{' '}
              <small>{detail}</small>
            </span>
            <Thumbnail play={play} algorithm={algorithm} />
          </button>
        );
      })}
    </div>
  );
}
