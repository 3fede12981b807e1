import { useState, type SubmitEvent } from 'react';
import { parseSeconds } from '../../../base/units';
import type { LoadFilter } from '../../../trace/load-filter';
import { Button } from '../../kit/Button';
import { Dialog } from '../../kit/Dialog';
import { Switch, TextInput } from '../../kit/fields';
import { withdrawPartOffer, type PartOffer } from './part-offer';
import styles from './TooLargeDialog.module.css';

/** Undefined for a blank, and NaN for what is no time. */
const secondsOf = (text: string) => (text.trim() === '' ? undefined : parseSeconds(text));

function faultOf({ fromSeconds = 0, toSeconds = Infinity }: LoadFilter): string | undefined {
  if (Number.isNaN(fromSeconds + toSeconds)) return 'Give seconds with a point, such as 2.5.';
  return fromSeconds < toSeconds ? undefined : 'The range must end after it begins.';
}

export default function TooLargeDialog({ name, problem, filter: last, open }: PartOffer) {
  const [from, setFrom] = useState(String(last?.fromSeconds ?? ''));
  const [to, setTo] = useState(String(last?.toSeconds ?? ''));
  const [schedulerOnly, setSchedulerOnly] = useState(last?.schedulerOnly ?? false);
  const [wasSent, setWasSent] = useState(false);
  const filter = { fromSeconds: secondsOf(from), toSeconds: secondsOf(to), schedulerOnly };
  const isPart = schedulerOnly || (filter.fromSeconds ?? filter.toSeconds) !== undefined;
  const fault = faultOf(filter);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    setWasSent(true);
    if (fault) return;
    withdrawPartOffer();
    open(isPart ? filter : undefined);
  };
  return (
    <Dialog title={`Load a part of ${name}`} narrow onClose={withdrawPartOffer}>
      <form className={styles.form} onSubmit={submit}>
        <p>{problem}</p>
        <div>
          <div className={styles.range}>
            From
            <TextInput
              label="From, in seconds"
              placeholder="start"
              value={from}
              onChange={setFrom}
            />
            s to
            <TextInput label="To, in seconds" placeholder="end" value={to} onChange={setTo} />s
          </div>
          <small>Counted from the first event of the whole recording.</small>
        </div>
        <div>
          <Switch label="Scheduler events only" value={schedulerOnly} onChange={setSchedulerOnly} />
          <small>
            Keeps every thread’s states and wakers. Leaves out locks, interrupts and markers.
          </small>
        </div>
        <div className={styles.actions}>
          <span role="alert">{wasSent && fault}</span>
          <Button type="submit" variant="primary" disabled={!isPart && !last}>
            {isPart || !last ? 'Load this part' : 'Load all'}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
