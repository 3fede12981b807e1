import { ChartLine } from 'lucide-react';
import { Popover } from 'radix-ui';
import { Button } from '../../kit/Button';
import { Menu } from '../../kit/Menu';
import { Hint } from '../../kit/Workbench';
import { addPlot } from '../session/added-tracks';
import { useTrace, useTraceAnswer } from '../session/context';

function Fields({ event }: { event: string }) {
  const { view } = useTrace();
  const fields = useTraceAnswer('trace', 'fieldNames', [event]).value?.filter(
    ({ isNumber }) => isNumber,
  );
  if (fields?.length === 0) return <Hint>{`No field of ${event} is a number.`}</Hint>;
  return fields?.map(({ name: field }) => (
    <Popover.Close key={field} asChild>
      <Button variant="quiet" onClick={() => addPlot(view, { event, field })}>
        {`${field} of ${event}`}
      </Button>
    </Popover.Close>
  ));
}

/** Draws a numeric field of the chosen kind of event as a track. */
export function PlotMenu({ event }: { event: string | undefined }) {
  return (
    <Menu trigger={<Button icon={ChartLine}>Plot</Button>}>
      {event ? (
        <Fields event={event} />
      ) : (
        <Hint>Choose an event, or select a row, to plot one of its fields.</Hint>
      )}
    </Menu>
  );
}
