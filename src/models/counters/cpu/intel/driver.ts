import { type Fields, inConfig, inConfig1 } from '../encoding';
import {
  type Driver,
  invalid,
  isSlots,
  type Pmu,
  type Request,
  type Topdown,
  topdownMetricOf,
} from '../pmu';
import { checkPrecision, PRECISE_COUNTING, selectorOf, X86_FIELDS } from '../x86';
import { FILTERS_AND_ANY, metricOf } from './rules';

const SLOTS = 0x0400;

export const INTEL_FIELDS: Fields = {
  ...X86_FIELDS,
  event: inConfig([0, 8]),
  pc: inConfig([19, 1]),
  any: inConfig([21, 1]),
  in_tx: inConfig([32, 1]),
  in_tx_cp: inConfig([33, 1]),
  offcore_rsp: inConfig1([0, 64]),
  ldlat: inConfig1([0, 16]),
  frontend: inConfig1([0, 24]),
};

export function topdownOf(metrics: number): Topdown {
  return { metrics, metricOf, isSlots: (config) => selectorOf(config) === SLOTS };
}

function checkTopdown(request: Request, pmu: Pmu) {
  const { config, config1, samples, leader } = request;
  if (pmu.topdown?.metricOf(config) === undefined && !isSlots(request, pmu)) return undefined;
  if (config1 !== 0n || config & FILTERS_AND_ANY) {
    return invalid('slots and topdown metrics take no edge, inv, cmask, any or config1');
  }
  if (topdownMetricOf(request, pmu) === undefined) return undefined;
  if (samples) return invalid('a topdown metric cannot be sampled');
  return isSlots(leader, pmu)
    ? undefined
    : invalid('a topdown metric opens only in a group that slots leads');
}

export const INTEL: Driver = {
  vendor: 'Intel',
  placement: 'search',
  usualWatchdog: true,
  pmuName: 'cpu',
  // The vendor's encodings of these name a fixed counter.
  overrides: new Map([
    ['inst_retired.any', 'c0'],
    ['inst_retired.any_p', 'c0'],
    ['cpu_clk_unhalted.thread', '3c'],
    ['cpu_clk_unhalted.core', '3c'],
    ['cpu_clk_unhalted.thread_any', '20003c'],
    ['cpu_clk_unhalted.ref', '300'],
  ]),
  check(request, pmu) {
    const { precise, samples, legacy, config1 } = request;
    const imprecise = checkPrecision(request, pmu) ?? (precise > 0 && !samples && PRECISE_COUNTING);
    if (imprecise) return imprecise;
    const { register, validBits } =
      config1 === 0n || legacy ? {} : pmu.rule(request, 0, pmu.general);
    if (register !== undefined && validBits !== undefined && config1 & ~validBits) {
      const bits = `0x${validBits.toString(16)}`;
      return invalid(`the ${pmu.registers[register]} register takes only the bits ${bits}`);
    }
    return checkTopdown(request, pmu);
  },
};
