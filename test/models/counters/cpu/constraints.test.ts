import { expect, test } from 'vitest';
import { loadMachine } from '../../../../src/models/counters/cpu/machine';
import { lookUpName } from '../../../../src/models/counters/input/resolve';
import { claimOf } from '../../../../src/models/counters/predict/claim';
import { scenario, statVectors } from '../stat-support';

test.each(statVectors('constraints'))(
  "$cpu allows the counters that the kernel's compiled lookup does, at each precision",
  async ({ cpu, masks }) => {
    const [pmu] = (await loadMachine(scenario('', cpu))).pmus;
    const ours = (config) =>
      [0, 1, 2, 3].map((precise) => {
        const { general, fixed } = claimOf(
          0,
          lookUpName(`r${config}`, pmu),
          precise,
          pmu,
        ).constraint;
        return (BigInt(general) | (BigInt(fixed) << 32n)).toString(16);
      });
    const lines = masks
      .map((line) => line.split(' ')[0])
      .map((config) => [config, ...ours(config)].join(' '));
    expect(masks.length).toBeGreaterThan(768);
    expect(lines).toEqual(masks);
  },
);
