import { Ban } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { WATCHDOG } from '../../base/stat-words';
import { plural } from '../../base/units';
import type { Explanation } from '../../engine/areas/stat';
import type { Tick } from '../../models/counters/predict/chart';
import { Button } from '../kit/Button';
import { Term } from '../kit/Term';
import { Section } from '../kit/Workbench';
import { openScenario } from '../shell/workspace';
import { eventColour } from './event-colour';
import styles from './RotationChart.module.css';

/** The most that a row grows to, and the room for the title and the caption. */
const ROW_HEIGHT = '4.5vh';
const FRAME_HEIGHT = '6.5rem';

interface ChartProps {
  explanation: Explanation;
  step: number;
  onStep: (step: number) => void;
  /** The event that the pointer is on in the table. */
  pointed?: number;
}

function Cells({
  tick,
  explanation: { events },
  pointed,
}: { tick: Tick } & Omit<ChartProps, 'step' | 'onStep'>) {
  const [firstOff] = tick.refused;
  return (
    <>
      {tick.cells.map((event, row) =>
        event === null || event === WATCHDOG ? (
          <span key={row} className={event === null ? styles.idle : styles.watchdog}>
            {event !== null && (
              <>
                <abbr>W</abbr>
                <i>watchdog</i>
              </>
            )}
          </span>
        ) : (
          <span
            key={row}
            className={styles.cell}
            style={{ background: eventColour(event) }}
            data-pointed={event === pointed}
          >
            <b>{event + 1}</b>
            <i>{events[event].name}</i>
          </span>
        ),
      )}
      {firstOff !== undefined && (
        <span className={styles.off}>
          <b>
            <Ban aria-hidden size="0.85em" /> {firstOff + 1}
          </b>
          <i>{tick.refused.length > 1 ? 'and its group' : events[firstOff].name}</i>
        </span>
      )}
    </>
  );
}

/** Counters against ticks, over the cycle that repeats. */
export function RotationChart({ explanation, step, onStep, pointed }: ChartProps) {
  const { rows, ticks, cycle, pmu } = explanation.chart;
  const [hovered, setHovered] = useState<number>();
  const current = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    // At the start, the table of events must stay in view.
    if (step === 0) current.current?.parentElement?.scrollTo({ left: 0 });
    else current.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [step]);
  const shown = hovered !== undefined && hovered < ticks.length ? hovered : step;
  const open = (number: number) => {
    onStep(number);
    const { assign } = ticks[number];
    if (assign) openScenario(assign);
  };
  // The stepper shows the algorithm of x86, which Arm does not use.
  const action = ticks[0].assign ? 'Step through' : 'Show';
  const labels = ticks[0].refused.length > 0 ? [...rows, 'no fit'] : rows;
  const extent = ticks.length < cycle ? `the first ${ticks.length} of ` : '';
  const title = (
    <>
      <Term hint="When the groups do not all fit, a timer (a tick, 1 to 10 ms) moves the first to the end of the list, and the kernel offers them to the counters again, in order.">
        Rotation
      </Term>
      {pmu && ` on ${pmu}`}
      {cycle > 1 ? `: ${extent}${plural(cycle, 'tick')} that repeat` : ': every tick is the same'}
    </>
  );
  return (
    <div
      className={styles.rotation}
      style={{ maxHeight: `calc(${labels.length} * ${ROW_HEIGHT} + ${FRAME_HEIGHT})` }}
    >
      <Section
        title={title}
        actions={
          ticks[0].assign && (
            <Button variant="link" onClick={() => open(step)}>
              {`Step through tick ${step}`}
            </Button>
          )
        }
      >
        <div
          className={styles.chart}
          role="group"
          aria-label="Counters against ticks"
          style={{ gridTemplateRows: `auto repeat(${labels.length}, minmax(0.9rem, 1fr))` }}
          onPointerLeave={() => setHovered(undefined)}
        >
          <div className={styles.labels}>
            {['tick', ...labels].map((row) => (
              <span key={row}>{row}</span>
            ))}
          </div>
          {ticks.map((tick, number) => (
            <button
              key={number}
              ref={number === step ? current : undefined}
              className={styles.tick}
              aria-label={`${action} tick ${number}`}
              aria-current={number === step}
              tabIndex={number === step ? 0 : -1}
              onPointerEnter={() => setHovered(number)}
              onClick={() => open(number)}
            >
              <span className={styles.number}>{number}</span>
              <Cells {...{ tick, explanation, pointed }} />
            </button>
          ))}
        </div>
        <p className={styles.caption} aria-live="polite">
          <strong>{`Tick ${shown}. `}</strong>
          {`${ticks[shown].text} `}
          <code>{ticks[shown].kernelFunction}</code>
        </p>
      </Section>
    </div>
  );
}
