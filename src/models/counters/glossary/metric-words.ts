import { byEachName } from './event-words';

/** The upper levels of topdown under the names of Intel, AMD and Arm, and the commonest ratios. */
const BY_NAME = byEachName({
  'tma_retiring retiring': 'Slots that did useful work',
  'tma_bad_speculation bad_speculation': 'Slots spent on work that was thrown away',
  'tma_frontend_bound frontend_bound': 'Slots that the front end failed to fill',
  'tma_backend_bound backend_bound': 'Slots that the back end could not take',
  smt_contention: 'Slots that went to the sibling thread',
  'tma_fetch_latency tma_ifetch_latency frontend_bound_latency':
    'The front end delivered nothing, as after a cache miss',
  'tma_fetch_bandwidth tma_ifetch_bandwidth frontend_bound_bandwidth':
    'The front end delivered less than the core can take',
  'tma_branch_mispredicts bad_speculation_mispredicts': 'Slots lost to mispredicted branches',
  'tma_machine_clears bad_speculation_pipeline_restarts': 'Slots lost to pipeline flushes',
  'tma_memory_bound backend_bound_memory': 'The back end waited for caches or memory',
  'tma_core_bound backend_bound_cpu': 'The back end was held up by something other than memory',
  'tma_light_operations retiring_fastpath': 'Retired work of simple instructions',
  tma_heavy_operations: 'Retired work of instructions with several uops',
  'tma_microcode_sequencer retiring_microcode': 'Retired work that came from microcode',
  tma_few_uops_instructions: 'Retired work of instructions that decode to a few uops',
  tma_branch_resteers: 'Waiting for fetch to resume on the right path',
  tma_icache_misses: 'Stalls on misses of the instruction cache',
  tma_itlb_misses: 'Stalls on misses of the instruction TLB',
  tma_dsb_switches: 'Stalls on switches from the uop cache to the decoders',
  tma_ms_switches: 'Stalls on switches to microcode',
  tma_lcp: 'Stalls on prefixes that change the length of an instruction',
  tma_dsb: 'The uop cache limited the front end',
  tma_mite: 'The decoders limited the front end',
  tma_l1_bound: 'Stalls on loads that did not miss the L1 data cache',
  tma_l2_bound: 'Stalls on loads that L2 served',
  tma_l3_bound: 'Stalls on loads that L3 served',
  tma_dram_bound: 'Stalls on loads from main memory',
  tma_pmm_bound: 'Stalls on loads from persistent memory',
  tma_store_bound: 'Stalls on a full store buffer',
  tma_divider: 'Time in which the divider was busy',
  tma_amx_busy: 'Time in which the matrix unit was busy',
  tma_ports_utilization: 'Few ports were busy, through dependencies or contention',
  tma_serializing_operation: 'Stalls on serializing instructions',
  tma_fp_arith: 'Retired floating-point arithmetic',
  tma_int_operations: 'Retired integer vector work',
  tma_memory_operations: 'Retired loads and stores',
  tma_fused_instructions: 'Retired pairs of instructions that fused',
  'tma_branch_instructions tma_non_fused_branches': 'Retired branches',
  'ipc tma_info_thread_ipc tma_info_core_ipc': 'Instructions per cycle (IPC)',
  'cpi tma_info_thread_cpi tma_info_core_cpi': 'Cycles per instruction (CPI)',
  branch_misprediction_ratio: 'The part of all branches that were mispredicted',
  Default: 'What perf stat adds when no event is named',
});

export function wordsForMetric(name: string): string | undefined {
  const level = /^(?:TopdownL|PipelineL|tma_L)(\d)(?:_group)?$/.exec(name)?.[1];
  if (level) return `Level ${level} of topdown`;
  const parent = /^(\w+)_group$/.exec(name)?.[1];
  return parent && BY_NAME.has(parent) ? `The parts of ${parent}` : BY_NAME.get(name);
}
