import { InputError } from '../../../base/input-error';
import { closestNames } from '../input/closest-names';
import { FAMILY_15H, ZEN_1, ZEN_2, ZEN_4 } from './amd/models';
import { PMU_V3, PMU_V3P5 } from './arm/models';
import * as intel from './intel/models';
import * as newer from './intel/newer-models';
import type { PmuModel } from './pmu';

export interface Cpu {
  /** perf's name for it in pmu-events, and the name of its catalog. */
  id: string;
  title: string;
  model: PmuModel;
  /**
   * Matches "family-model-stepping" or "arm-implementer-part", in upper-case hex. The first CPU
   * that matches is the one.
   */
  signature?: RegExp;
  /** On a hybrid: this half's PMU and cores, and the id of the other half. */
  hybrid?: { pmu: string; cores: string; otherHalf: string };
}

function intelCpu(id: string, title: string, model: PmuModel, models: string, steppings = '.') {
  return { id, title, model, signature: new RegExp(`^6-(${models})-${steppings}`) };
}

function hybrid(id: string, title: string, core: PmuModel, atom: PmuModel, models: string): Cpu[] {
  return [
    {
      ...intelCpu(id, `${title} P-core`, core, models),
      hybrid: { pmu: 'cpu_core', cores: 'P-cores', otherHalf: `${id}-atom` },
    },
    {
      id: `${id}-atom`,
      title: `${title} E-core`,
      model: atom,
      hybrid: { pmu: 'cpu_atom', cores: 'E-cores', otherHalf: id },
    },
  ];
}

function neoverse(core: string, model: PmuModel, part: string): Cpu {
  const signature = new RegExp(`^arm-${part}$`);
  return { id: `neoverse-${core.toLowerCase()}`, title: `Neoverse ${core}`, model, signature };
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
  ...hybrid('alderlake', 'Alder/Raptor Lake', intel.GOLDEN_COVE, intel.GRACEMONT, '97|9A|B7|BA|BF'),
  intelCpu('alderlaken', 'Alder Lake N', intel.GRACEMONT, 'BE'),
  ...hybrid('meteorlake', 'Meteor Lake', newer.REDWOOD_COVE, newer.CRESTMONT, 'AA|AC'),
  ...hybrid('lunarlake', 'Lunar Lake', newer.LION_COVE, newer.SKYMONT, 'BD'),
  ...hybrid('arrowlake', 'Arrow Lake', newer.LION_COVE, newer.SKYMONT, 'C6'),
  ...hybrid('arrowlakeu', 'Arrow Lake U', newer.REDWOOD_COVE, newer.CRESTMONT, 'B5'),
  intelCpu('sapphirerapids', 'Sapphire Rapids', intel.GOLDEN_COVE, '8F'),
  intelCpu('emeraldrapids', 'Emerald Rapids', intel.GOLDEN_COVE, 'CF'),
  intelCpu('graniterapids', 'Granite Rapids', newer.REDWOOD_COVE_SERVER, 'AD|AE'),
  intelCpu('sierraforest', 'Sierra Forest', newer.CRESTMONT_SERVER, 'AF'),
  intelCpu('grandridge', 'Grand Ridge', newer.CRESTMONT_SERVER, 'B6'),
  { id: 'amdfam15h', title: 'Family 15h (Bulldozer)', model: FAMILY_15H, signature: /^15-/ },
  { id: 'amdzen1', title: 'Zen 1', model: ZEN_1, signature: /^17-[12]?.-/ },
  { id: 'amdzen2', title: 'Zen 2', model: ZEN_2, signature: /^17-/ },
  { id: 'amdzen3', title: 'Zen 3', model: ZEN_2, signature: /^19-[245]?.-/ },
  { id: 'amdzen4', title: 'Zen 4', model: ZEN_4, signature: /^19-/ },
  { id: 'amdzen5', title: 'Zen 5', model: ZEN_4, signature: /^1A-/ },
  neoverse('N1', PMU_V3, '41-D0C'),
  neoverse('V1', PMU_V3, '41-D40'),
  neoverse('N2', PMU_V3P5, '(41|6D)-D49'),
  neoverse('V2', PMU_V3P5, '41-D4F'),
];

/** Products that go by another name than their core. */
const PRODUCTS = new Map([
  ['raptorlake', 'alderlake'],
  ['graviton2', 'neoverse-n1'],
  ['altra', 'neoverse-n1'],
  ['graviton3', 'neoverse-v1'],
  ['cobalt100', 'neoverse-n2'],
  ['graviton4', 'neoverse-v2'],
  ['grace', 'neoverse-v2'],
  ['axion', 'neoverse-v2'],
]);

/** For the signature or the name of a CPU that is not modelled: the one that is most like it. */
const NEAREST: [RegExp, string][] = [
  [/^6-(CC|D5)-|^(panther|nova|wildcat)lake/, 'lunarlake'],
  [/^6-C5-|^arrowlake/, 'arrowlake'],
  [/^6-DD-|^clearwater/, 'sierraforest'],
  [/^6-D7-|^bartlett/, 'alderlake'],
  [/^6-66-|^cannonlake/, 'skylake'],
  [
    /^6-(37|4[ACD]|5[ACF]|7[5A]|8[6A]|9[6C])-|^(elkhart|jasper|snowridge|goldmont|tremont)/,
    'alderlaken',
  ],
  [/^6-([12]?.|57|85)-|^(nehalem|westmere)/, 'sandybridge'],
  [/^13-|^diamond/, 'graniterapids'],
  [/^(6|12)-/, 'lunarlake'],
  [/^1[0146]-/, 'amdfam15h'],
  [/^18-|^hygon/, 'amdzen1'],
  [/^1[B-F]-|^zen[6-9]/, 'amdzen5'],
  [/^arm-41-D8[34]|^neoversev[3-9]|^graviton[5-9]/, 'neoverse-v2'],
  [/^arm-(41-D[48].|C0-)|^neoversen[3-9]|^ampereone/, 'neoverse-n2'],
  [/^arm-|^cortex/, 'neoverse-n1'],
];

export function nearestCpu(signatureOrName: string): Cpu | undefined {
  const id = NEAREST.find(([pattern]) => pattern.test(signatureOrName))?.[1];
  return CPUS.find((cpu) => cpu.id === id);
}

const squeezed = (name: string) =>
  name.toLowerCase().replace(/[\s_-]|^\s*(amd|intel|arm|aws)/g, '');

/** Takes "Sapphire Rapids", "zen4" and "graviton3" as well as the ids. */
export function cpuNamed(name: string): Cpu {
  const wanted = squeezed(PRODUCTS.get(squeezed(name)) ?? name);
  const cpu = CPUS.find(({ id, title }) => squeezed(id) === wanted || squeezed(title) === wanted);
  if (cpu) return cpu;
  const ids = CPUS.map(({ id }) => id);
  const nearest = nearestCpu(wanted)?.id;
  const [closest] = closestNames(name, ids, 2);
  const offer = nearest
    ? ` The nearest is ${nearest}.`
    : closest
      ? ` Did you mean ${closest}?`
      : '';
  throw new InputError(
    `The CPU ${JSON.stringify(name)} is not modelled.${offer} These are: ${ids.join(', ')}.`,
  );
}
