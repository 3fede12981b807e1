import { Route } from 'lucide-react';
import type { ReactNode } from 'react';
import { Cause } from '../../../base/causes';
import { STATE_LOOKS } from '../../../base/state-looks';
import { CPU_IDLE, isAsleep, State } from '../../../base/thread-state';
import { formatDuration, formatExactDuration } from '../../../base/units';
import type { SliceDetails } from '../../../engine/trace-queries/slices';
import { Button } from '../../kit/Button';
import { Term } from '../../kit/Term';
import { Facts, Hint, Section } from '../../kit/Workbench';
import { Frames } from '../common/Frames';
import { CauseLabel, StateLabel, ThreadLink, useClock } from '../common/labels';
import { useTrace, useTraceView } from '../session/context';
import { useSelectedPath } from '../session/use-selected';
import { RaceLink } from './Findings';
import { PathSection } from './PathSection';
import { Reasons } from './Reasons';
import { ShareBar } from './ShareBar';
import styles from './Side.module.css';

const PREV_STATE_HINT =
  'The state that sched_switch recorded as the thread left the CPU. R+ means preempted.';

/** Every stack of an event begins with the code that records it. */
const TRACING_FRAME = /^(perf_trace_|trace_event_|__traceiter_)/;

/** The kernel's scale: lower is more urgent. */
function priorityText(priority: number): string {
  if (priority < 0) return `${priority} (deadline)`;
  return priority < 100
    ? `${priority} (real-time ${99 - priority})`
    : `${priority} (nice ${priority - 120})`;
}

function Wakeup({
  slice: { waker, state, thenRunnableNs, isOpen, fromNs, toNs },
}: {
  slice: SliceDetails;
}) {
  const clock = useClock();
  if (!waker) {
    if (!isAsleep(state)) return <p>{STATE_LOOKS[state].hint}</p>;
    return (
      <p>
        {isOpen
          ? 'Its end is not in the trace.'
          : 'No wakeup was recorded, so who ended it is unknown, and it includes any wait for a CPU.'}
      </p>
    );
  }
  const verb = waker.isBirth ? 'Started' : isAsleep(state) ? 'Ended' : 'Woken';
  return (
    <p>
      {`${verb} by `}
      {waker.thread === undefined ? (
        <strong>{waker.text}</strong>
      ) : (
        <ThreadLink thread={waker.thread} ns={waker.ns - 0.5} />
      )}
      {` at ${clock(waker.ns, 6)} s`}
      {waker.source === 'unsure' && ', or by an interrupt while that ran: this file does not tell'}
      {waker.interrupted !== undefined && (
        <>
          , which only interrupted <ThreadLink thread={waker.interrupted} ns={waker.ns} />
        </>
      )}
      .
      {thenRunnableNs !== undefined &&
        ` It was then runnable for ${formatDuration(thenRunnableNs)}, so the whole wait took ${formatDuration(toNs - fromNs + thenRunnableNs)}.`}
    </p>
  );
}

function Stack({ title, frames }: { title: string; frames: string[] | undefined }) {
  if (!frames?.length) return null;
  const first = frames.findIndex((frame) => !TRACING_FRAME.test(frame));
  return (
    <Section title={title}>
      <Frames frames={frames.slice(Math.max(first, 0)).map((name) => ({ name }))} />
      {frames[0].startsWith('0x') && (
        <Hint>Symbols, in the Stacks tab, says how to name these frames.</Hint>
      )}
    </Section>
  );
}

function Rivals({ slice: { rivals, fromNs, toNs } }: { slice: SliceDetails }) {
  if (!rivals) return null;
  if (rivals.top.length === 0)
    return (
      <Hint>
        The trace does not show which CPU it was queued on. Record sched_migrate_task and
        sched_wakeup for that.
      </Hint>
    );
  const bar = (key: string, ns: number, name: ReactNode) => (
    <ShareBar key={key} parts={[{ ns, colour: 'text-muted' }]} wholeNs={toNs - fromNs}>
      {name}
    </ShareBar>
  );
  return (
    <Section title="Ran on its CPU meanwhile">
      {rivals.top.map(({ cpu, thread, ns }) => {
        const name =
          thread >= 0 ? <ThreadLink thread={thread} /> : thread === CPU_IDLE ? 'idle' : 'unknown';
        return bar(
          `${cpu} ${thread}`,
          ns,
          <>
            {name} <small>{`CPU ${cpu}`}</small>
          </>,
        );
      })}
      {rivals.othersNs > 0 && bar('others', rivals.othersNs, 'others')}
    </Section>
  );
}

export function SliceSection({ slice }: { slice: SliceDetails }) {
  const { state, fromNs, toNs, isOpen, beganUnseen, cpu, priority, prevState } = slice;
  const clock = useClock();
  const { info, view } = useTrace();
  const showsPath = useTraceView((view) => view.showsPath ?? false);
  const path = useSelectedPath();
  const raw = prevState?.raw === undefined ? 'as printed' : `raw 0x${prevState.raw.toString(16)}`;
  const sampled = slice.sample && (
    <Stack title={`Sampled at ${clock(slice.sample.ns, 6)} s`} frames={slice.sample.stack} />
  );
  if (!info.hasSwitches) return sampled ?? slice.notes.map((note) => <p key={note}>{note}.</p>);
  // The state's own name says as much as a bare Running, CPU wait or Unknown.
  const [main] = slice.reasons;
  const isMain =
    slice.reasons.length === 1 ||
    (isAsleep(state) && slice.reasons.length > 0) ||
    main?.cause === Cause.Throttled;
  const sole =
    isMain && (main.evidence || (isAsleep(state) && main.cause !== Cause.Unknown))
      ? main
      : undefined;
  const facts: [ReactNode, string | false][] = [
    [beganUnseen ? 'Seen from' : 'Start', `${clock(fromNs)} s`],
    [isOpen ? 'Seen until' : 'End', `${clock(toNs)} s`],
    ['Duration', formatExactDuration(toNs - fromNs)],
    [state === State.Running ? 'CPU' : 'Left CPU', cpu !== undefined && String(cpu)],
    ['Priority', priority !== undefined && priorityText(priority)],
    [
      <Term key="state" hint={PREV_STATE_HINT}>
        prev_state
      </Term>,
      prevState !== undefined && `${prevState.letters} (${raw})`,
    ],
  ];
  return (
    <>
      <div className={styles.headline}>
        <h3>
          <StateLabel state={state} /> for{' '}
          {(isOpen || beganUnseen) && state !== State.Unknown && 'at least '}
          {formatDuration(toNs - fromNs)}
        </h3>
        {state !== State.Dead && (
          <Button
            icon={Route}
            aria-pressed={showsPath}
            title="Follow the wakers back, and draw the critical path"
            onClick={() => view.set({ showsPath: !showsPath })}
          >
            Why?
          </Button>
        )}
        {sole && (
          <p>
            <strong>
              <CauseLabel cause={sole.cause} />
            </strong>
            {sole.evidence && `: ${sole.evidence}`}.
          </p>
        )}
        <Wakeup slice={slice} />
        {slice.notes.map((note) => (
          <p key={note}>{note}.</p>
        ))}
        {state === State.Misreported && (
          <p>
            <RaceLink at={{ thread: slice.thread, ns: fromNs }} />
          </p>
        )}
      </div>
      {path && <PathSection path={path} />}
      {showsPath && !path && <Hint>The trace shows no wait here to follow back.</Hint>}
      <Rivals slice={slice} />
      {sampled}
      {!slice.sample && <Stack title="Stack as it left the CPU" frames={slice.stack} />}
      {slice.reasons.length > 1 && (
        <Section title="Causes">
          <Reasons reasons={slice.reasons} wholeNs={toNs - fromNs} />
        </Section>
      )}
      <Facts rows={facts.filter(([, value]) => value)} />
      <Stack title="Waker's stack" frames={slice.waker?.stack} />
    </>
  );
}
