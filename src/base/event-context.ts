/** What a CPU was doing when it emitted an event. In an interrupt, the current task is not the cause. */
export enum Context {
  Unknown = 0,
  Task = 1,
  SoftIrq = 2,
  HardIrq = 3,
  Nmi = 4,
}
export const CONTEXT_COUNT = Context.Nmi + 1;

/** From a tracepoint's `common_flags` (enum trace_flag_type). */
export function contextOfFlags(flags: number): Context {
  if (flags & 0x40) return Context.Nmi;
  if (flags & 0x08) return Context.HardIrq;
  return flags & 0x10 ? Context.SoftIrq : Context.Task;
}
