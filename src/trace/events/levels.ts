/** Events that give a number for a CPU. */
import { declareEvent } from '../event-kind';

const powerEvent = (name: string) =>
  declareEvent({
    name,
    aliases: RegExp(`power_${name}`),
    tags: ['optional'],
    fields: { state: ['int', 'state'], cpu: ['int', 'cpu_id'] },
    forms: ['state={state} cpu_id={cpu_id}'],
  });

/** Its state is in kHz. */
export const CPU_FREQUENCY = powerEvent('cpu_frequency');
/** Its state is -1 as the CPU leaves idle. */
export const CPU_IDLE_STATE = powerEvent('cpu_idle');

export const TIMERLAT = declareEvent({
  name: 'timerlat',
  tags: ['optional'],
  fields: { latencyNs: ['int', 'timer_latency'] },
});
