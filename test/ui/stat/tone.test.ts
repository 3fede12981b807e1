import { expect, test } from 'vitest';
import { toneOf } from '../../../src/ui/stat/tone';
import { predict } from '../../models/counters/stat-support';

test.each([
  ['cycles', 'skylake', {}, 'good'],
  ['cycles', 'skylake', { guest: true }, 'info'],
  ['cycles,unc_m_cas_count.rd', 'skylake', {}, 'info'],
  ['r1c4,r2c4,r3c4,r4c4,r5c4,r6c4,r7c4', 'alderlake', {}, 'warn'],
  ['cycles', 'skylake', { counters: { general: 0 } }, 'bad'],
])('%s on %s with %j is %s', async (events, cpu, settings, tone) => {
  expect(toneOf(await predict(events, cpu, settings))).toBe(tone);
});
