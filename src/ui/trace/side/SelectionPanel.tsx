import { ChevronLeft, Pin } from 'lucide-react';
import { threadOfTrack, threadTarget } from '../../../base/tracks';
import { formatDuration, formatExactDuration } from '../../../base/units';
import { IconButton } from '../../kit/Button';
import { Term } from '../../kit/Term';
import { Facts, Hint, Section } from '../../kit/Workbench';
import { LookLabel, StateLabel, ThreadLink, TrackName, useClock } from '../common/labels';
import { useTrace, useTraceAnswer, useTraceView } from '../session/context';
import { useSelectedPoint, useSelectedSlice } from '../session/use-selected';
import styles from './Side.module.css';
import { SliceSection } from './SliceSection';
import { SpanSection } from './SpanSection';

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
            <button onClick={() => view.jumpTo(threadTarget(wait))}>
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

/** The selected slice of a track that is no thread's. */
function PointSection() {
  const point = useSelectedPoint();
  const clock = useClock();
  if (!point) return <Hint>Click a slice of this track to see its figures.</Hint>;
  const { look, text, thread, notes, fromNs, toNs } = point;
  return (
    <>
      <div className={styles.headline}>
        <h3>
          {text ?? (look && <LookLabel look={look} />)} for {formatDuration(toNs - fromNs)}
        </h3>
        {thread !== undefined && <ThreadLink thread={thread} ns={(fromNs + toNs) / 2} />}
        {notes.map((note) => (
          <p key={note}>{note}.</p>
        ))}
      </div>
      <Facts
        rows={[
          ['Start', `${clock(fromNs)} s`],
          ['End', `${clock(toNs)} s`],
          ['Duration', formatExactDuration(toNs - fromNs)],
        ]}
      />
    </>
  );
}

export function SelectionPanel() {
  const { info, view } = useTrace();
  const selection = useTraceView((view) => view.selection);
  const isPinned = useTraceView((view) => view.pins.some((pin) => pin === view.selection?.track));
  const slice = useSelectedSlice();
  const span = useTraceView((view) => view.span);
  if (!selection) {
    return (
      <div className={styles.selection}>
        <Hint>Click a slice, a thread or a finding to see what it waited for.</Hint>
      </div>
    );
  }
  const { track } = selection;
  const thread = threadOfTrack(track);
  const pid = thread === undefined ? undefined : info.threads[thread].pid;
  return (
    // The key scrolls a new selection back to its top.
    <div key={`${track} ${selection.ns}`} className={styles.selection}>
      <div className={styles.title}>
        {slice && (
          <IconButton
            icon={ChevronLeft}
            label="Back to the thread's longest waits"
            onClick={() => view.select({ track })}
          />
        )}
        <h2>
          <TrackName track={track} /> {pid !== undefined && <small>{`in process ${pid}`}</small>}
        </h2>
        <IconButton
          icon={Pin}
          label={thread === undefined ? 'Pin this track' : 'Pin this thread'}
          aria-pressed={isPinned}
          onClick={() => view.togglePin(track)}
        />
      </div>
      {span && thread !== undefined && <SpanSection {...{ thread, span }} />}
      {!span && slice && slice.thread === thread && <SliceSection slice={slice} />}
      {thread === undefined ? (
        <PointSection />
      ) : (
        info.hasSwitches && <LongestWaits thread={thread} />
      )}
    </div>
  );
}
