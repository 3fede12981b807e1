import { Check, X } from 'lucide-react';
import { describeShare } from '../../base/stat-words';
import type { Explanation } from '../../engine/areas/stat';
import type { Observation } from '../../models/counters/observed/compare';
import type { Answer, EventPrediction } from '../../models/counters/predict/prediction';
import { Button } from '../kit/Button';
import { Term } from '../kit/Term';
import { openScenario } from '../shell/workspace';
import { eventColour } from './event-colour';
import styles from './EventTable.module.css';

function Share({ answer }: { answer: Answer }) {
  return (
    <span className={styles.share} data-status={answer.status}>
      <span className={styles.bar} style={{ width: `${100 * answer.running}%` }} />
      <span>{describeShare(answer)}</span>
    </span>
  );
}

function Name({ event: { name, counters }, index }: { event: EventPrediction; index: number }) {
  const isHardware = counters.length > 0;
  return (
    <span
      className={styles.event}
      title={isHardware ? `May use ${counters.join(', ')}` : undefined}
    >
      <b
        style={isHardware ? { background: eventColour(index) } : undefined}
        data-hardware={isHardware}
      >
        {index + 1}
      </b>
      <code>
        {name.split(/(?<=[.,])/).map((piece, at) => (
          <span key={at}>{piece}</span>
        ))}
      </code>
    </span>
  );
}

function Observed({ row }: { row: Observation | null }) {
  if (!row) return <span className={styles.muted}>no row</span>;
  const Icon = row.agrees ? Check : X;
  const mean = row.samples > 1 ? `The mean of ${row.samples} rows` : undefined;
  return (
    <span className={styles.observed} data-agrees={row.agrees} title={mean}>
      <Icon role="img" aria-label={row.agrees ? 'agrees' : 'differs'} />
      <span>
        {describeShare(row)}
        {row.otherPmu && <span>{`and ${describeShare(row.otherPmu)}`}</span>}
      </span>
    </span>
  );
}

/** On a hybrid, the other half's reason is told too where that half fares differently. */
function whyOf({ reason, status, otherPmu }: EventPrediction): string {
  const differs = otherPmu && otherPmu.running < 1 && otherPmu.status !== status;
  return differs ? `${reason} On ${otherPmu.pmu}: ${otherPmu.reason}` : reason;
}

/** Where the event stands in the brace that is drawn beside its group. */
function bracePart(events: readonly EventPrediction[], index: number): string | undefined {
  const { group } = events[index];
  if (group === undefined) return undefined;
  if (events[index - 1]?.group !== group) return 'first';
  return events[index + 1]?.group === group ? 'middle' : 'last';
}

/** How many rows share this row's reason, or 0 if the row above has said it. */
function rowsWithReason(events: readonly EventPrediction[], index: number): number {
  const isSame = (event: EventPrediction) =>
    whyOf(event) === whyOf(events[index]) && event.group === events[index].group;
  if (index > 0 && isSame(events[index - 1])) return 0;
  const next = events.findIndex((event, at) => at > index && !isSame(event));
  return (next < 0 ? events.length : next) - index;
}

function Header({ explanation: { events, observed } }: { explanation: Explanation }) {
  const hybrid = events.find(({ otherPmu }) => otherPmu);
  return (
    <tr>
      <th scope="col">Event</th>
      <th scope="col">
        <Term hint="The share of the time in which the event is on a counter, as perf prints it. Below 100%, perf scales the count up, so it is an estimate.">
          {hybrid ? hybrid.pmu : 'Counts'}
        </Term>
      </th>
      {hybrid && <th scope="col">{hybrid.otherPmu?.pmu}</th>}
      {observed && <th scope="col">Observed</th>}
      <th scope="col">Why</th>
    </tr>
  );
}

interface TableProps {
  explanation: Explanation;
  onPoint: (event: number | undefined) => void;
}

export function EventTable({ explanation, onPoint }: TableProps) {
  const { events, observed, failures } = explanation;
  const hybrid = events.find(({ otherPmu }) => otherPmu);
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so keys must reach it
    <div className={styles.frame} role="group" aria-label="Events" tabIndex={0}>
      <table className={styles.table} onPointerLeave={() => onPoint(undefined)}>
        <thead>
          <Header explanation={explanation} />
        </thead>
        <tbody>
          {events.map((event, index) => {
            const span = rowsWithReason(events, index);
            const isOnOther = hybrid !== undefined && event.pmu === hybrid.otherPmu?.pmu;
            const other = isOnOther ? event : event.otherPmu;
            return (
              <tr key={index} data-starts={span > 0} onPointerEnter={() => onPoint(index)}>
                <th scope="row" data-brace={bracePart(events, index)}>
                  <Name event={event} index={index} />
                </th>
                <td>
                  {event.modelled === false ? (
                    <span className={styles.muted}>unknown</span>
                  ) : (
                    !isOnOther && <Share answer={event} />
                  )}
                </td>
                {hybrid && <td title={other?.reason}>{other && <Share answer={other} />}</td>}
                {observed && (
                  <td>
                    <Observed row={observed.events[index]} />
                  </td>
                )}
                {span > 0 && (
                  <td rowSpan={span} className={styles.reason}>
                    {`${whyOf(event)} `}
                    {index in failures && (
                      <Button variant="link" onClick={() => openScenario(failures[index])}>
                        Step through it
                      </Button>
                    )}
                  </td>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
