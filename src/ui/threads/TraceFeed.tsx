import { use } from 'react';
import { MAX_EVENTS, MAX_TRACE_NAME } from '../../base/threads-settings';
import { formatCount, plural } from '../../base/units';
import type { TraceLookups } from '../../scenario/threads';
import { Button } from '../kit/Button';
import { Hint } from '../kit/Workbench';
import { showError } from '../shell/messages';
import { SessionContext } from '../trace/session/context';

function extent({ tid, total = 0, name = 'an unnamed trace' }: TraceLookups): string {
  return total > tid.length
    ? `Cut to the first ${formatCount(tid.length)} of the ${plural(total, 'event')} of ${name}.`
    : `All ${plural(tid.length, 'event')} of ${name}.`;
}

export function TraceFeed(props: { taken?: TraceLookups; onTake: (trace: TraceLookups) => void }) {
  const open = use(SessionContext);
  const name = open?.source.name.slice(0, MAX_TRACE_NAME);
  const take = () =>
    open
      ?.ask('threadLookups', MAX_EVENTS)
      .then((lookups) => props.onTake({ name, ...lookups }), showError);
  return (
    <>
      {props.taken && (
        <p style={{ overflowWrap: 'anywhere' }}>
          {extent(props.taken)} Each is a findnew and a put. A link carries the name, pids and tids,
          also while another feed runs.
        </p>
      )}
      <Button disabled={!open} onClick={() => void take()}>
        Take the open trace's lookups
      </Button>
      <Hint>
        {open
          ? `The open trace is ${name}.`
          : 'No trace is open. Open one under Trace, then come back.'}
      </Hint>
    </>
  );
}
