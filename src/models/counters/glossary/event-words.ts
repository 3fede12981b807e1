/**
 * What events count, by name or by the family before the dot. Synonyms stand apart by spaces. The
 * vendors' own descriptions are theirs, and are not part of the catalogs.
 */
const WORDS = {
  'cycles cpu-cycles cpu_cycles ls_not_halted_cyc': 'Core clock cycles while not halted',
  'instructions ex_ret_instr inst_retired': 'Retired instructions',
  'branches branch-instructions br_retired ex_ret_brn': 'Retired branches',
  'branch-misses br_mis_pred': 'Mispredicted branches',
  'cache-references': "Cache accesses: Intel's last level, Zen's L2, Arm's L1 data",
  'cache-misses': "Cache misses: Intel's last level, Zen's L2, Arm's L1 data",
  'bus-cycles bus_cycles': 'Cycles of the bus or reference clock',
  'ref-cycles': 'Unhalted cycles at a constant rate, whatever the frequency',
  'stalled-cycles-frontend idle-cycles-frontend stall_frontend': 'Cycles stalled in the front end',
  'stalled-cycles-backend idle-cycles-backend stall_backend': 'Cycles stalled in the back end',
  'task-clock': 'Time for which the task ran',
  'cpu-clock': "Time by the CPU's clock",
  'page-faults faults': 'Page faults',
  'minor-faults': 'Page faults served without I/O',
  'major-faults': 'Page faults that waited for I/O',
  'context-switches cs': 'Context switches',
  'cpu-migrations migrations': 'Moves of the task to another CPU',
  'alignment-faults': 'Unaligned accesses that the kernel fixed up',
  'emulation-faults': 'Instructions that the kernel emulated',
  'cgroup-switches': 'Switches to a task of another cgroup',
  dummy: 'Counts nothing',
  'bpf-output': 'Carries the output of a BPF program',
  duration_time: 'Wall-clock time, as perf measures it',
  user_time: 'Time in user space, as perf measures it',
  system_time: 'Time in the kernel, as perf measures it',

  'slots topdown': 'Pipeline slots, the unit of topdown',
  'topdown-retiring topdown_retiring': 'Slots whose work retired',
  'topdown-bad-spec topdown_bad_speculation': 'Slots lost to wrong speculation',
  'topdown-fe-bound topdown_fe_bound idq_bubbles idq_uops_not_delivered':
    'Slots or cycles that the front end left unfilled',
  'topdown-be-bound topdown_be_bound': 'Slots that the back end could not take',
  'topdown-heavy-ops': 'Slots that retired instructions of several uops',
  'topdown-br-mispredict': 'Slots lost to mispredicted branches',
  'topdown-fetch-lat': 'Slots lost to the latency of fetch',
  'topdown-mem-bound': 'Slots lost to waiting for memory',
  'mem-loads mem_trans_retired': 'Loads and stores sampled by their latency',
  'mem-stores': 'Stores, for sampling',
  arith: 'Work of the divider',
  'assists fp_assist other_assists': 'Microcode assists',
  baclears: 'Front-end resteers after a missed branch prediction',
  'br_inst_exec br_misp_exec': 'Executed branches, speculative ones too',
  br_inst_retired: 'Retired branches, by kind',
  'br_misp_retired br_mis_pred_retired ex_ret_brn_misp': 'Retired branches that were mispredicted',
  core_power: 'Cycles by turbo licence or throttling',
  'cpu_clk_unhalted cpu_clk_thread_unhalted': 'Unhalted cycles, of the core or a reference clock',
  cycle_activity: 'Cycles and stalls while loads are outstanding',
  'decode ild_stall inst_decoded uops_decoded': 'Work and stalls of the decoders',
  dsb2mite_switches: 'Switches from the uop cache to the decoders',
  dtlb_load_misses: 'Loads that miss the data TLB, and their page walks',
  dtlb_store_misses: 'Stores that miss the data TLB, and their page walks',
  itlb_misses: 'Fetches that miss the instruction TLB, and their page walks',
  exe_activity: 'Cycles by how busy the execution ports are',
  fp_arith_inst_retired: 'Retired floating-point instructions, by width and precision',
  frontend_retired: 'Retired instructions that met a delay in the front end',
  'hle_retired rtm_retired tx_exec tx_mem': 'TSX transactions and their aborts',
  'icache icache_data icache_tag icache_16b icache_64b': 'Instruction cache accesses and stalls',
  idq: 'Uops delivered to the decode queue, by source',
  int_misc: 'Recovery cycles and other pipeline delays',
  l1d: 'Line fills and evictions of the L1 data cache',
  l1d_pend_miss: 'Outstanding misses of the L1 data cache',
  l2_lines_in: 'Lines filled into L2',
  l2_lines_out: 'Lines evicted from L2',
  'l2_rqsts l2_request l2_trans l2_request_g1 l2_request_g2': 'Requests to the L2 cache, by kind',
  'ld_blocks ld_blocks_partial': 'Blocked loads, as by failed store forwarding or aliasing',
  'load_hit_pre load_hit_prefetch': 'Loads that hit a prefetch in flight',
  'lock_cycles ls_locks': 'Locked operations',
  longest_lat_cache: 'Accesses and misses of the last-level cache',
  lsd: 'Work of the loop stream detector',
  machine_clears: 'Pipeline flushes that no branch caused',
  'mem_inst_retired mem_uops_retired': 'Retired loads and stores',
  'mem_load_retired mem_load_uops_retired': 'Retired loads, by the cache that they hit or missed',
  'mem_load_l3_hit_retired mem_load_uops_l3_hit_retired': 'Retired loads that hit L3, by snoop',
  'mem_load_l3_miss_retired mem_load_uops_l3_miss_retired': 'Retired loads that missed L3',
  'misalign_mem_ref ls_misal_loads': 'Misaligned memory accesses',
  'ocr offcore_response': 'Requests that leave the core, by kind and by who answers',
  offcore_requests: 'Requests that leave the core',
  offcore_requests_outstanding: 'Requests in flight outside the core',
  resource_stalls: 'Cycles in which allocation lacks a resource',
  'rs rs_events': 'Times when the scheduler is empty',
  'sw_prefetch_access ls_pref_instr_disp': 'Software prefetches',
  'tlb_flush ls_tlb_flush all_tlbs_flushed': 'TLB flushes',
  'uops_dispatched uops_dispatched_port': 'Uops sent to each execution port',
  uops_executed: 'Executed uops',
  uops_issued: 'Uops issued to the back end',
  'uops_retired ex_ret_ops op_retired': 'Retired operations',

  de_no_dispatch_per_slot: 'Empty dispatch slots, by cause',
  de_src_op_disp: 'Dispatched operations, by source',
  'ex_div_busy ex_div_count': 'Work of the integer divider',
  ex_no_retire: 'Cycles in which nothing retires, by cause',
  ex_ret_brn_tkn: 'Retired taken branches',
  ex_ret_cond: 'Retired conditional branches',
  ex_ret_near_ret: 'Retired near returns',
  fp_ret_sse_avx_ops: 'Retired SSE and AVX floating-point operations (FLOPs)',
  'ic_tag_hit_miss l1i_cache': 'Accesses of the L1 instruction cache',
  l2_cache_req_stat: 'L2 hits and misses, by kind of request',
  ls_dispatch: 'Dispatched loads and stores',
  'ls_any_fills_from_sys ls_dmnd_fills_from_sys ls_hw_pf_dc_fills ls_sw_pf_dc_fills':
    'Fills of the L1 data cache, by where the line came from',
  'ls_l1_d_tlb_miss l1d_tlb_refill': 'Misses of the L1 data TLB',
  op_cache_hit_miss: 'Accesses of the op cache',

  bus_access: 'Transfers between the core and the bus',
  'dtlb_walk itlb_walk': 'Page walks after a TLB miss',
  exc_taken: 'Exceptions taken',
  'inst_spec op_spec': 'Executed operations, speculative ones too',
  'l1d_cache ls_dc_accesses': 'Accesses of the L1 data cache',
  l1d_cache_refill: 'Misses of the L1 data cache',
  l1i_cache_refill: 'Misses of the L1 instruction cache',
  l2d_cache: 'Accesses of the L2 cache',
  l2d_cache_refill: 'Misses of the L2 cache',
  l2d_tlb_refill: 'Misses of the L2 TLB',
  ll_cache_rd: 'Reads of the last-level cache',
  ll_cache_miss_rd: 'Reads that miss the last-level cache',
  mem_access: 'Memory accesses by loads and stores',
  remote_access: 'Accesses to another socket',
  stall_backend_mem: 'Cycles stalled in the back end, waiting for memory',
  'stall_slot stall_slot_backend stall_slot_frontend': 'Pipeline slots left empty',
};

const CACHES: Partial<Record<string, string>> = {
  'L1-dcache': 'the L1 data cache',
  'L1-icache': 'the L1 instruction cache',
  LLC: 'the last-level cache',
  dTLB: 'the data TLB',
  iTLB: 'the instruction TLB',
  branch: 'the branch predictor',
  node: 'the local NUMA node',
};
const ACCESSES: Record<string, string> = { load: 'Loads', store: 'Stores', prefetch: 'Prefetches' };

export function byEachName(words: Record<string, string>): Map<string, string> {
  return new Map(
    Object.entries(words).flatMap(([names, text]) => names.split(' ').map((name) => [name, text])),
  );
}

const BY_NAME = byEachName(WORDS);

export function wordsForEvent(name: string): string | undefined {
  const [, cache = '', access, misses] = /^(.+)-(load|store|prefetch)(-misses)?/.exec(name) ?? [];
  if (CACHES[cache])
    return `${ACCESSES[access]} that ${misses ? 'miss' : 'go to'} ${CACHES[cache]}`;
  const [family, member] = name.split('.');
  const words = BY_NAME.get(family);
  return words && member ? `Family: ${words}` : words;
}
