import { InputError } from '../../../base/input-error';
import { closestNames } from '../input/closest-names';
import { FAMILY_15H, ZEN_1, ZEN_2, ZEN_4 } from './amd';
import * as intel from './intel';
import type { PmuModel } from './pmu';

export interface Cpu {
  /** perf's name for it in pmu-events, and the name of its catalog. */
  id: string;
  title: string;
  model: PmuModel;
  /** Matches "family-model-stepping" in upper-case hex. The first CPU that matches is the one. */
  signature?: RegExp;
  /** On a hybrid: this half's PMU, and the id of the other half. */
  hybrid?: { pmu: string; otherHalf: string };
}

function intelCpu(id: string, title: string, model: PmuModel, models: string, steppings = '.') {
  return { id, title, model, signature: new RegExp(`^6-(${models})-${steppings}`) };
}

export const CPUS: Cpu[] = [
  intelCpu('sandybridge', 'Sandy Bridge', intel.SANDY_BRIDGE, '2A'),
  intelCpu('jaketown', 'Sandy Bridge EP', intel.SANDY_BRIDGE_EP, '2D'),
  intelCpu('ivybridge', 'Ivy Bridge', intel.IVY_BRIDGE, '3A'),
  intelCpu('ivytown', 'Ivy Bridge EP', intel.IVY_BRIDGE_EP, '3E'),
  intelCpu('haswell', 'Haswell', intel.HASWELL, '3C|45|46'),
  intelCpu('haswellx', 'Haswell server', intel.HASWELL, '3F'),
  intelCpu('broadwell', 'Broadwell', intel.BROADWELL, '3D|47'),
  intelCpu('broadwellde', 'Broadwell DE', intel.BROADWELL, '56'),
  intelCpu('broadwellx', 'Broadwell server', intel.BROADWELL, '4F'),
  intelCpu('skylake', 'Skylake to Comet Lake', intel.SKYLAKE, '4E|5E|8E|9E|A5|A6'),
  intelCpu('skylakex', 'Skylake server', intel.SKYLAKE, '55', '[0-4]'),
  intelCpu('cascadelakex', 'Cascade Lake', intel.SKYLAKE, '55'),
  intelCpu('icelake', 'Ice Lake', intel.ICE_LAKE, '7D|7E'),
  intelCpu('icelakex', 'Ice Lake server', intel.ICE_LAKE, '6A|6C'),
  intelCpu('tigerlake', 'Tiger Lake', intel.ICE_LAKE, '8C|8D'),
  intelCpu('rocketlake', 'Rocket Lake', intel.ICE_LAKE, 'A7'),
  {
    ...intelCpu('alderlake', 'Alder/Raptor Lake P-core', intel.GOLDEN_COVE, '97|9A|B7|BA|BF'),
    hybrid: { pmu: 'cpu_core', otherHalf: 'alderlake-atom' },
  },
  {
    id: 'alderlake-atom',
    title: 'Alder/Raptor Lake E-core',
    model: intel.GRACEMONT,
    hybrid: { pmu: 'cpu_atom', otherHalf: 'alderlake' },
  },
  intelCpu('alderlaken', 'Alder Lake N', intel.GRACEMONT, 'BE'),
  intelCpu('sapphirerapids', 'Sapphire Rapids', intel.GOLDEN_COVE, '8F'),
  intelCpu('emeraldrapids', 'Emerald Rapids', intel.GOLDEN_COVE, 'CF'),
  { id: 'amdfam15h', title: 'Family 15h (Bulldozer)', model: FAMILY_15H, signature: /^15-/ },
  { id: 'amdzen1', title: 'Zen 1', model: ZEN_1, signature: /^17-[12]?.-/ },
  { id: 'amdzen2', title: 'Zen 2', model: ZEN_2, signature: /^17-/ },
  { id: 'amdzen3', title: 'Zen 3', model: ZEN_2, signature: /^19-[245]?.-/ },
  { id: 'amdzen4', title: 'Zen 4', model: ZEN_4, signature: /^19-/ },
  { id: 'amdzen5', title: 'Zen 5', model: ZEN_4, signature: /^1A-/ },
];

const squeezed = (name: string) => name.toLowerCase().replace(/[\s_-]|^\s*(amd|intel)/g, '');

/** Takes "Sapphire Rapids" and "zen4" as well as the ids. */
export function cpuNamed(name: string): Cpu {
  const wanted = squeezed(name);
  const cpu = CPUS.find(({ id, title }) => squeezed(id) === wanted || squeezed(title) === wanted);
  if (cpu) return cpu;
  const ids = CPUS.map(({ id }) => id);
  const [closest] = closestNames(name, ids, 2);
  throw new InputError(
    `The CPU ${JSON.stringify(name)} is not modelled.${closest ? ` Did you mean ${closest}?` : ''} These are: ${ids.join(', ')}.`,
  );
}
