/**
 * The fields of Perfetto's ftrace messages, numbered from 1: `events: fields`. A `*` marks an address
 * or a mask, shown in hexadecimal. Perfetto's order is not always the kernel's.
 */
const TABLE = `
print: *ip buf
sched_switch: prev_comm prev_pid prev_prio prev_state next_comm next_pid next_prio
sched_wakeup sched_waking sched_wakeup_new: comm pid prio success target_cpu
sched_blocked_reason: pid *caller io_wait
sched_cpu_hotplug: affected_cpu error status
sched_migrate_task: comm pid prio orig_cpu dest_cpu running load
sched_pi_setprio: comm newprio oldprio pid
sched_process_exec: filename pid old_pid
sched_process_exit: comm pid tgid prio
sched_process_fork: parent_comm parent_pid child_comm child_pid
sched_process_free sched_process_wait: comm pid prio
sched_process_hang: comm pid
task_newtask: pid comm *clone_flags oom_score_adj
task_rename: pid oldcomm newcomm oom_score_adj
oom_score_adj_update: comm oom_score_adj pid
signal_deliver: code *sa_flags sig
signal_generate: code comm group pid result sig
sys_enter: id *args
sys_exit: id ret
ipi_entry ipi_exit: reason
ipi_raise: *target_cpus reason
softirq_entry softirq_exit softirq_raise: vec
irq_handler_entry: irq name *handler
irq_handler_exit: irq ret
workqueue_activate_work: *work
workqueue_execute_start workqueue_execute_end: *work *function
workqueue_queue_work: *work *function *workqueue req_cpu cpu
cpu_frequency cpu_idle: state cpu_id
cpu_frequency_limits: min_freq max_freq cpu_id
cpuhp_enter cpuhp_multi_enter: cpu *fun idx target
cpuhp_exit: cpu idx ret state
cpuhp_latency: cpu ret state time
cpuhp_pause: *active_cpus *cpus pause time
clock_enable clock_disable clock_set_rate: name state cpu_id
clk_enable clk_disable regulator_enable regulator_disable regulator_enable_delay: name
regulator_enable_complete regulator_disable_complete: name
regulator_set_voltage: name min max
regulator_set_voltage_complete: name val
clk_set_rate: name rate
suspend_resume: action val start
suspend_resume_minimal: start
rpm_status: name status
device_pm_callback_start: device driver parent pm_ops event
device_pm_callback_end: device driver error
thermal_temperature: id temp temp_prev thermal_zone
cdev_update: target type
dcvsh_freq: cpu freq
gpu_frequency: gpu_id state
gpu_mem_total: gpu_id pid size
gpu_work_period: gpu_id uid start_time_ns end_time_ns total_active_duration_ns
binder_transaction: debug_id target_node to_proc to_thread reply code *flags
binder_transaction_received: debug_id
binder_transaction_alloc_buf: data_size debug_id offsets_size extra_buffers_size
binder_set_priority: proc thread old_prio new_prio desired_prio
binder_lock binder_locked binder_unlock: tag
binder_command binder_return: *cmd
cgroup_attach_task: dst_root dst_id pid comm cname dst_level dst_path
cgroup_mkdir: root id cname level path
block_rq_issue: dev sector nr_sector bytes rwbs comm cmd
ext4_da_write_begin f2fs_write_begin: dev ino pos len *flags
ext4_da_write_end f2fs_write_end: dev ino pos len copied
ext4_sync_file_enter: dev ino parent datasync
ext4_sync_file_exit f2fs_unlink_exit: dev ino ret
f2fs_unlink_enter: dev ino size blocks name
f2fs_sync_fs: dev dirty wait
f2fs_write_checkpoint: dev is_umount msg reason
mm_vmscan_direct_reclaim_begin: order may_writepage *gfp_flags
mm_vmscan_direct_reclaim_end: nr_reclaimed
mm_vmscan_kswapd_wake: nid order zid
mm_vmscan_kswapd_sleep: nid
mm_event_record: avg_lat count max_lat type
mm_page_alloc: *gfp_flags migratetype order *page pfn
mm_page_free: order *page pfn
kmalloc kmem_cache_alloc: bytes_alloc bytes_req *call_site *gfp_flags *ptr
kmalloc_node kmem_cache_alloc_node: bytes_alloc bytes_req *call_site *gfp_flags node *ptr
kfree kmem_cache_free: *call_site *ptr
rss_stat: member size curr mm_id
rss_stat_throttled: curr member mm_id size
lowmemory_kill: comm pid pagecache_size pagecache_limit free
mark_victim: pid
ion_heap_shrink ion_heap_grow: heap_name len total_allocated
ion_stat: buffer_id len total_allocated
dma_heap_stat: inode len total_allocated
fence_init fence_destroy fence_enable_signal fence_signaled: context driver seqno timeline
dma_fence_init dma_fence_emit dma_fence_signaled: context driver seqno timeline
dma_fence_wait_start dma_fence_wait_end: context driver seqno timeline
netif_receive_skb: len name *skbaddr
net_dev_xmit: len name rc *skbaddr
kfree_skb: *location protocol *skbaddr
inet_sock_set_state: *daddr dport family newstate oldstate protocol *saddr *skaddr sport
tcp_retransmit_skb: *daddr dport *saddr *skaddr *skbaddr sport state
kvm_entry: *vcpu_pc
kvm_exit: esr_ec ret *vcpu_pc
zero: flag name pid value
sde_tracing_mark_write: pid trace_name trace_type value trace_begin
dpu_tracing_mark_write: pid trace_name trace_begin name type value
mali_tracing_mark_write: name pid type value
`;

export interface FieldSchema {
  name: string;
  shown: 'signed' | 'unsigned' | 'hex';
}

/** By field number. */
export type EventSchema = ReadonlyMap<number, FieldSchema>;

function fieldOf(word: string, index: number): [number, FieldSchema] {
  const isHex = word.startsWith('*');
  return [index + 1, { name: isHex ? word.slice(1) : word, shown: isHex ? 'hex' : 'signed' }];
}

export const EVENT_FIELDS = new Map<string, EventSchema>();
for (const line of TABLE.trim().split('\n')) {
  const [events, fields] = line.split(': ');
  const schema = new Map(fields.split(' ').map(fieldOf));
  for (const event of events.split(' ')) EVENT_FIELDS.set(event, schema);
}
