/**
 * FtraceEvent's field numbers, as Perfetto's ftrace_event.proto assigns them. A number starts a run of
 * consecutive ones, and a word that ends in `_` is put before the names that follow it on its line.
 */
const RUNS = `
3 print sched_switch
11 cpu_ frequency frequency_limits idle
14 clock_ enable disable set_rate
17 sched_ wakeup blocked_reason cpu_hotplug waking ipi_ entry exit raise softirq_ entry exit raise
27 i2c_ read write result reply smbus_ read write result reply
35 lowmemory_kill irq_handler_ entry exit sync_ pt timeline wait
41 ext4_ da_write_begin da_write_end sync_file_enter sync_file_exit block_ rq_issue
46 mm_vmscan_ direct_reclaim_begin direct_reclaim_end kswapd_wake kswapd_sleep
50 binder_ transaction transaction_received set_priority lock locked unlock
56 workqueue_ activate_work execute_end execute_start queue_work
60 regulator_ disable disable_complete enable enable_complete enable_delay set_voltage set_voltage_complete
67 cgroup_ attach_task mkdir remount rmdir transfer_tasks destroy_root release rename setup_root
76 mdp_ cmd_kickoff commit perf_set_ot sspp_change tracing_ mark_write
81 mdp_ cmd_pingpong_done compare_bw perf_set_panic_luts sspp_set cmd_readptr_done misr_crc
87 mdp_ perf_set_qos_luts trace_counter cmd_release_bw mixer_update perf_set_wm_levels
92 mdp_ video_underrun_done cmd_wait_pingpong perf_prefill_calc perf_update_bus
96 rotator_bw_ao_as_context mm_filemap_ add_to_page_cache delete_from_page_cache
99 mm_compaction_ begin defer_compaction deferred defer_reset end finished isolate_freepages
106 mm_compaction_ isolate_migratepages kcompactd_sleep kcompactd_wake migratepages suitable
111 mm_compaction_ try_to_compact_pages wakeup_kcompactd
113 suspend_resume sched_wakeup_new block_bio_ backmerge bounce complete frontmerge queue remap
121 block_ dirty_buffer getrq plug rq_abort rq_complete rq_insert
128 block_ rq_remap rq_requeue sleeprq split touch_buffer unplug
134 ext4_ alloc_da_blocks allocate_blocks allocate_inode begin_ordered_truncate collapse_range
139 ext4_da_ release_space reserve_space update_reserve_space write_pages write_pages_extent
144 ext4_ direct_IO_enter direct_IO_exit discard_blocks discard_preallocations drop_inode
149 ext4_es_ cache_extent find_delayed_extent_range_enter find_delayed_extent_range_exit insert_extent
153 ext4_es_ lookup_extent_enter lookup_extent_exit remove_extent shrink shrink_count
158 ext4_ es_shrink_scan_enter es_shrink_scan_exit evict_inode
161 ext4_ext_ convert_to_initialized_enter convert_to_initialized_fastpath handle_unwritten_extents
164 ext4_ext_ in_cache load_extent map_blocks_enter map_blocks_exit put_in_cache remove_space
170 ext4_ext_ remove_space_done rm_idx rm_leaf show_extent
174 ext4_ fallocate_enter fallocate_exit find_delalloc_range forget free_blocks free_inode
180 ext4_ get_implied_cluster_alloc_exit get_reserved_cluster_alloc ind_map_blocks_enter
183 ext4_ ind_map_blocks_exit insert_range invalidatepage journal_start journal_start_reserved
188 ext4_ journalled_invalidatepage journalled_write_end load_inode load_inode_bitmap mark_inode_dirty
193 ext4_mb_ bitmap_load buddy_bitmap_load discard_preallocations new_group_pa new_inode_pa
198 ext4_mb_ release_group_pa release_inode_pa ext4_mballoc_ alloc discard free prealloc
204 ext4_ other_inode_update_time punch_hole read_block_bitmap_load readpage releasepage remove_blocks
210 ext4_ request_blocks request_inode sync_fs trim_all_free trim_extent truncate_enter truncate_exit
217 ext4_ unlink_enter unlink_exit write_begin
230 ext4_ write_end writepage writepages writepages_result zero_range
235 task_ newtask rename sched_process_ exec exit fork free hang wait
243 f2fs_ do_submit_bio evict_inode fallocate get_data_block get_victim iget iget_exit new_inode
251 f2fs_ readpage reserve_new_block set_page_dirty submit_write_page sync_file_enter sync_file_exit
257 f2fs_ sync_fs truncate f2fs_truncate_ blocks_enter blocks_exit data_blocks_range
262 f2fs_truncate_ inode_blocks_enter inode_blocks_exit node nodes_enter nodes_exit partial_nodes
268 f2fs_ unlink_enter unlink_exit vm_page_mkwrite write_begin write_checkpoint write_end
274 alloc_pages_ iommu_end iommu_fail iommu_start sys_end sys_fail sys_start
280 dma_alloc_contiguous_retry iommu_ map_range sec_ptbl_map_range_end sec_ptbl_map_range_start
284 ion_alloc_buffer_ end fail fallback start ion_cp_ alloc_retry secure_buffer_end secure_buffer_start
291 ion_prefetching ion_secure_cma_ add_to_pool_end add_to_pool_start allocate_end allocate_start
296 ion_secure_cma_ shrink_pool_end shrink_pool_start
298 kfree kmalloc kmalloc_node kmem_cache_ alloc alloc_node free migrate_ pages_end pages_start retry
307 mm_page_ alloc alloc_extfrag alloc_zone_locked free free_batched pcpu_drain
313 rss_stat ion_heap_ shrink grow fence_ init destroy enable_signal signaled clk_ enable disable set_rate
323 binder_transaction_alloc_buf signal_deliver signal_generate oom_score_adj_update
328 mm_event_record sys_enter sys_exit zero gpu_frequency sde_tracing_mark_write mark_victim
335 ion_ stat buffer_create buffer_destroy scm_call_ start end
340 gpu_mem_total thermal_temperature cdev_update cpuhp_ exit multi_enter enter latency
347 fastrpc_dma_stat dpu_tracing_mark_write g2d_tracing_mark_write mali_tracing_mark_write
351 dma_heap_stat cpuhp_pause sched_pi_setprio
354 sde_sde_ evtlog perf_calc_crtc perf_crtc_update perf_set_qos_luts perf_update_bus
359 rss_stat_throttled netif_receive_skb net_dev_xmit inet_sock_set_state tcp_retransmit_skb
364 cros_ec_sensorhub_data napi_gro_receive_entry napi_gro_receive_exit kfree_skb
368 kvm_ access_fault ack_irq age_hva age_page arm_clear_debug arm_set_dreg32 arm_set_regset
375 kvm_ arm_setup_debug entry exit fpu get_timer_map guest_fault handle_sys_reg hvc_arm64 irq_line
384 kvm_ mmio mmio_emulate set_guest_debug set_irq set_spte_hva set_way_flush sys_access test_age_hva
392 kvm_timer_ emulate hrtimer_expire restore_state save_state update_irq
397 kvm_ toggle_cache unmap_hva_range userspace_exit vcpu_wakeup wfx_arm64
402 trap_reg vgic_update_irq_pending wakeup_source_ activate deactivate ufshcd_ command clk_gating
408 console drm_ vblank_event vblank_event_delivered sched_job run_job sched_process_job
414 dma_fence_ init emit signaled wait_start wait_end f2fs_ iostat iostat_latency
421 sched_cpu_util_cfs v4l2_ qbuf dqbuf vb2_v4l2_ buf_queue buf_done qbuf dqbuf dsi_ cmd_fifo_status rx tx
431 android_fs_ dataread_end dataread_start datawrite_end datawrite_start fsync_end fsync_start
437 funcgraph_ entry exit virtio_video_ cmd cmd_done resource_queue resource_queue_done
443 mm_shrink_slab_ start end trusty_ smc smc_done std_call32 std_call32_done share_memory
450 trusty_ share_memory_done reclaim_memory reclaim_memory_done irq
454 trusty_ipc_ handle_event connect connect_end write poll
460 trusty_ipc_ read read_end rx
464 trusty_enqueue_nop cma_alloc_ start info lwis_ tracing_mark_write virtio_gpu_cmd_ queue response
470 mali_mali_KCPU_ CQS_SET CQS_WAIT_START CQS_WAIT_END FENCE_SIGNAL FENCE_WAIT_START FENCE_WAIT_END
476 hyp_ enter exit host_ hcall smc mem_abort
481 suspend_resume_minimal mali_mali_CSF_INTERRUPT_ START END
484 samsung_tracing_mark_write binder_command binder_return sched_switch_with_ctrs gpu_work_period
489 rpm_status panel_write_generic sched_migrate_task dpu_dsi_ cmd_fifo_status rx tx
495 f2fs_ background_gc gc_begin gc_end fastrpc_dma_ free alloc unmap map google_ icc_event irm_event
504 device_pm_callback_ start end thermal_exynos_acpm_ bulk high_overhead
508 dcvsh_freq kgsl_gpu_frequency
533 bcl_irq_trigger kgsl_adreno_cmdbatch_ queued submitted sync retired pixel_mm_kswapd_ wake done
540 sched_wakeup_task_attr devfreq_frequency kprobe_event param_set_value_cpm do_sys_open open_exec
546 block_io_ start done mali_ gpu_power_state dpu_disp_ dpu_underrun vblank_irq_enable
551 hrtimer_ start cancel expire_entry expire_exit timer_ start cancel expire_entry expire_exit
559 local_timer_ entry exit dwc3_ alloc_request complete_trb ctrl_req ep_dequeue ep_queue event
567 dwc3_ free_request gadget_ep_cmd gadget_ep_disable gadget_ep_enable gadget_generic_cmd
572 dwc3_ gadget_giveback prepare_trb readl writel
576 cma_alloc_finish mm_alloc_contig_migrate_range_info host_ffa_call iommu_idmap
`;

export const EVENT_NAMES = new Map<number, string>();
for (const line of RUNS.trim().split('\n')) {
  const [first, ...words] = line.split(' ');
  let number = Number(first);
  let prefix = '';
  for (const word of words) {
    if (word.endsWith('_')) prefix = word;
    else EVENT_NAMES.set(number++, prefix + word);
  }
}
