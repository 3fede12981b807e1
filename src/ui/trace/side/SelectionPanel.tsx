import { ChevronLeft, Pin } from 'lucide-react';
import { formatDuration } from '../../../base/units';
import { IconButton } from '../../kit/Button';
import { Term } from '../../kit/Term';
import { Hint, Section } from '../../kit/Workbench';
import { StateLabel, ThreadName, useClock } from '../common/labels';
import { useTrace, useTraceAnswer, useTraceView } from '../session/context';
import { useSelectedSlice } from '../session/use-selected';
import styles from './Side.module.css';
import { SliceSection } from './SliceSection';

const WAIT_HINT =
  'Whole times off the CPU, as perf sched timehist counts them: a sleep and the wait for a CPU after it. Each is named for its longer part.';

function LongestWaits({ thread }: { thread: number }) {
  const { view } = useTrace();
  const range = useTraceView((view) => view.range);
  const waits = useTraceAnswer('trace', 'longestWaitsOf', [thread, range]).value;
  const clock = useClock();
  return (
    <Section
      title={<Term hint={WAIT_HINT}>{range ? 'Longest waits in the range' : 'Longest waits'}</Term>}
    >
      <ol className={styles.waits} aria-label="Longest waits">
        {waits?.map((wait) => (
          <li key={wait.fromNs}>
            <button onClick={() => view.reveal(wait)}>
              <StateLabel state={wait.state} />{' '}
              <strong>{(wait.isOpen ? '≥ ' : '') + formatDuration(wait.waitNs)}</strong>{' '}
              <small>{`at ${clock(wait.waitFromNs, 3)} s${wait.wokenBy ? `, woken by ${wait.wokenBy}` : ''}`}</small>{' '}
              {wait.parts &&
                formatDuration(wait.toNs - wait.fromNs) !== formatDuration(wait.waitNs) && (
                  <small>{`${formatDuration(wait.parts.asleepNs)} asleep, then ${formatDuration(wait.parts.runnableNs)} runnable`}</small>
                )}
            </button>
          </li>
        ))}
      </ol>
      {waits?.length === 0 && <Hint>It is not seen to wait.</Hint>}
    </Section>
  );
}

export function SelectionPanel() {
  const { info, view } = useTrace();
  const selection = useTraceView((view) => view.selection);
  const isPinned = useTraceView((view) => view.pins.includes(view.selection?.thread ?? -1));
  const slice = useSelectedSlice();
  if (!selection) {
    return (
      <div className={styles.selection}>
        <Hint>Click a slice, a thread or a finding to see what it waited for.</Hint>
      </div>
    );
  }
  const { thread } = selection;
  const { pid } = info.threads[thread];
  return (
    // The key scrolls a new selection back to its top.
    <div key={`${thread} ${selection.ns}`} className={styles.selection}>
      <div className={styles.title}>
        {slice && (
          <IconButton
            icon={ChevronLeft}
            label="Back to the thread's longest waits"
            onClick={() => view.select({ thread })}
          />
        )}
        <h2>
          <ThreadName thread={thread} /> {pid !== undefined && <small>{`in process ${pid}`}</small>}
        </h2>
        <IconButton
          icon={Pin}
          label="Pin this thread"
          aria-pressed={isPinned}
          onClick={() => view.togglePin(thread)}
        />
      </div>
      {slice?.thread === thread && <SliceSection slice={slice} />}
      <LongestWaits thread={thread} />
    </div>
  );
}
