import { Scissors, TriangleAlert, X } from 'lucide-react';
import { State } from '../../base/thread-state';
import { formatDuration, plural } from '../../base/units';
import { Button, IconButton } from '../kit/Button';
import { Term } from '../kit/Term';
import { openScenario } from '../shell/workspace';
import { Swatch } from './common/labels';
import { lookOf } from './common/states';
import { offerPart } from './opening/main-session';
import { START_PAGE } from './opening/publish';
import { useTrace } from './session/context';
import styles from './Trace.module.css';

const USUAL_STATES = [
  State.Running,
  State.Runnable,
  State.Preempted,
  State.Uninterruptible,
  State.Sleeping,
];
const RARE_STATES = [State.Stopped, State.Misreported];
/** These notices mean that figures may be off, so they must not wait in a tab. */
const DAMAGE: Record<string, string> = {
  'lost-events': 'Events lost',
  truncated: 'Cut short',
  'skipped-lines': 'Lines skipped',
  'missing-switches': 'Switches missing',
  'per-task': 'Some tasks only',
  'clock-unit': 'Unit guessed',
};

const hatched = (colour: string) =>
  `repeating-linear-gradient(135deg, ${colour} 0 1px, transparent 1px 3px)`;

function Legend() {
  const { stats, gaps, hasSwitches, hasLockWaits, hasInterrupts } = useTrace().info;
  const rare = RARE_STATES.filter((state) => stats.some(({ stateNs }) => stateNs[state] > 0));
  const entries = [
    ...(hasSwitches ? [...USUAL_STATES, ...rare] : []).map(lookOf),
    hasLockWaits && {
      label: 'On a lock',
      colour: 'var(--state-lock)',
      height: 0.25,
      hint: 'The line under a track: the thread is waiting for a lock, whatever its state.',
    },
    hasInterrupts && {
      label: 'IRQ',
      colour: 'var(--bad)',
      height: 0.4,
      hint: 'The marks above a CPU track: tall red ones are hard interrupts, low brown ones soft interrupts.',
    },
    { ...lookOf(State.Unknown), colour: hatched('var(--text-muted)'), height: 1 },
    gaps.length > 0 && {
      label: 'Lost',
      colour: hatched('var(--bad)'),
      height: 1,
      hint: "This CPU's events were lost or overwritten here.",
    },
  ].filter((entry) => entry !== false);
  return (
    <ul className={styles.legend} aria-label="Legend">
      {entries.map(({ label, hint, colour, height }) => (
        <li key={label}>
          <Term hint={hint}>
            <Swatch colour={colour} height={height} />
            {label}
          </Term>
        </li>
      ))}
    </ul>
  );
}

export function TraceBar() {
  const { info, source, files, filter, view } = useTrace();
  const filtered = info.notices.find(({ kind }) => kind === 'filtered');
  const damage = info.notices.find(({ kind }) => Object.hasOwn(DAMAGE, kind));
  const facts = [
    info.format,
    formatDuration(info.durationNs),
    plural(info.cpus.length, 'CPU'),
    info.kernel && `Linux ${info.kernel}`,
  ];
  const line = info.eventCount > 0 ? facts.filter(Boolean).join(' · ') : info.format;
  return (
    <div className={styles.bar}>
      <h2 title={source.name}>{source.name}</h2>
      <IconButton icon={X} label="Go to the start page" onClick={() => openScenario(START_PAGE)} />
      <p title={line}>{line}</p>
      {filtered && (
        <span className={styles.damage}>
          <Button
            variant="quiet"
            icon={Scissors}
            title={filtered.message}
            onClick={() => offerPart(files, { source, filter }, filtered.message)}
          >
            Part only
          </Button>
        </span>
      )}
      {damage && (
        <span className={styles.damage}>
          <Button
            variant="quiet"
            icon={TriangleAlert}
            title={damage.message}
            onClick={() => view.set({ tab: 'notices' })}
          >
            {DAMAGE[damage.kind]}
          </Button>
        </span>
      )}
      {(info.hasSwitches || info.hasLockWaits) && <Legend />}
    </div>
  );
}
