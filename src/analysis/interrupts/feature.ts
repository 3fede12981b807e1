import { NOTHING_LOOK, type Look } from '../../base/tracks';
import { formatDuration } from '../../base/units';
import type { Trace } from '../../trace/trace';
import type { Feature } from '../feature';
import type { Lanes } from '../lanes';
import { NO_SPAN } from '../span-log';
import { interruptName, isHardInterrupt } from './interrupt-lanes';
import { INTERRUPTS, interruptTable } from './interrupt-table';

const LOOKS: Look[] = [
  NOTHING_LOOK,
  { label: 'Hard interrupt', colour: 'bad', height: 1 },
  { label: 'Soft interrupt', colour: 'warn', height: 0.5 },
];
const LEGEND: Look = {
  label: 'IRQ',
  hint: 'The marks above a CPU track: tall red ones are hard interrupts, low brown ones soft interrupts.',
  colour: 'bad',
  height: 0.4,
};

/** The schedule has the lanes already, since it needs them to tell who woke a thread. */
export const interrupts: Feature<{ trace: Trace; lanes: Lanes } | undefined> = {
  analyse: ({ schedule: { trace, interrupts: lanes } }) => lanes && { trace, lanes },
  tracks: ({ trace, lanes }) => [
    {
      kind: 'states',
      id: 'interrupts',
      title: 'Interrupts',
      owner: 'cpu',
      band: 'top',
      lanes,
      looks: LOOKS,
      legend: [LEGEND],
      lookOf: (row) => (row === NO_SPAN ? 0 : isHardInterrupt(trace, row) ? 1 : 2),
      notes(cpu, slice) {
        const row = lanes.value[slice];
        const length = formatDuration(lanes.endNs(cpu, slice) - lanes.startNs(slice));
        return row === NO_SPAN ? [] : [`In ${interruptName(trace, row)} for ${length}`];
      },
    },
  ],
  tables: ({ trace, lanes }) => [
    { ...INTERRUPTS, data: ({ range }) => interruptTable(trace, lanes, range) },
  ],
};
