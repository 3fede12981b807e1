// The ring that a perf.data of s390 was recorded with, as far as the file tells.
import {
  auxPagesByDefault,
  BLOCK_BYTES,
  DEFAULT_FREQUENCY,
  DEFAULT_SIZING_STALL_US,
  roundUpToPowerOfTwo,
} from '../../base/ring-sizes';
import type { S390Sampling } from '../../base/s390-sampling';
import { formatCount, formatDuration, plural } from '../../base/units';
import {
  MAX_BLOCKS,
  MAX_CYCLES,
  MAX_DIAGNOSTIC_BYTES,
  MAX_FREQUENCY,
  type RingScenario,
} from '../../scenario/ring';
import { DEFAULT_MACHINE } from './machines';

/** Fields of the scenario, with words for what the file gave and for what stands in. */
interface Setting {
  fields?: Partial<RingScenario>;
  given?: string;
  assumed?: string;
}

const isUpTo = (value: number | undefined, most: number): value is number =>
  value !== undefined && value >= 1 && value <= most;

function modeSetting({ mode }: S390Sampling): Setting {
  if (mode) return { fields: { mode }, given: mode === 'aux' ? 'AUX mode' : 'basic mode' };
  return { assumed: 'basic mode, since no recorded event used the sampling facility' };
}

function rateSetting({ frequency, period }: S390Sampling): Setting {
  if (isUpTo(frequency, MAX_FREQUENCY)) {
    return { fields: { frequency }, given: `${formatCount(frequency)} Hz` };
  }
  if (isUpTo(period, MAX_CYCLES)) {
    return { fields: { period }, given: `a period of ${plural(period, 'cycle')}` };
  }
  return { assumed: `${formatCount(DEFAULT_FREQUENCY)} Hz` };
}

function sizeSetting({ mode, auxArea, largestAuxBytes, frequency }: S390Sampling): Setting {
  if (mode !== 'aux') return { assumed: 'the driver’s default size, as perf records none' };
  const copied = roundUpToPowerOfTwo(Math.max(largestAuxBytes / BLOCK_BYTES, 2));
  const wanted = Math.max(auxArea?.pages ?? auxPagesByDefault(frequency || undefined), copied);
  const blocks = Math.min(wanted, MAX_BLOCKS);
  const size = plural(blocks, 'block');
  if (blocks < wanted)
    return { fields: { blocks }, assumed: `${size}, the most that the model has` };
  if (auxArea?.pages !== blocks) {
    return { fields: { blocks }, assumed: `${size}, since perf’s command line does not tell` };
  }
  return {
    fields: { blocks },
    given: `${size}, ${auxArea.isDefault ? 'perf’s default' : 'from -m'}`,
  };
}

function entrySetting({ mode, diagnosticBytes }: S390Sampling): Setting {
  if (mode !== 'aux') return {};
  if (!isUpTo(diagnosticBytes, MAX_DIAGNOSTIC_BYTES)) {
    return { assumed: `diagnostic entries of ${DEFAULT_MACHINE.diagnosticBytes} bytes` };
  }
  return {
    fields: { machine: { ...DEFAULT_MACHINE, diagnosticBytes } },
    given: `diagnostic entries of ${plural(diagnosticBytes, 'byte')}`,
  };
}

/** It opens on Size: a calm run that drops nothing would read as a claim about the recording. */
export function recordedRing(name: string, sampling: S390Sampling): RingScenario {
  const settings: Setting[] = [
    ...[modeSetting, rateSetting, sizeSetting, entrySetting].map((read) => read(sampling)),
    { assumed: `a machine of ${DEFAULT_MACHINE.cpuSpeed / 1000} GHz` },
    { assumed: `a stall of ${formatDuration(1000 * DEFAULT_SIZING_STALL_US)}` },
  ];
  const base: RingScenario = {
    version: 1,
    kind: 'ring',
    mode: 'basic',
    sizing: { stallUs: DEFAULT_SIZING_STALL_US },
    recording: {
      name,
      given: settings.flatMap(({ given }) => given ?? []),
      assumed: settings.flatMap(({ assumed }) => assumed ?? []),
    },
  };
  return settings.reduce<RingScenario>((ring, { fields }) => ({ ...ring, ...fields }), base);
}
