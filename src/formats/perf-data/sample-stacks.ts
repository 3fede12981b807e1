import type { StackLog } from '../../trace/stack-log';
import { KERNEL_SPACE, UNKNOWN_SPACE, type CopyLayout } from '../../trace/stacks';
import type { Row } from '../../trace/trace';
import { getSize } from '../tracepoint/cursor';
import type { Chunk, OffsetSpace } from '../tracepoint/offset-space';
import type { Attr } from './attr';

/** The low halves of the entries in a call chain that say whose frames follow. Their high halves are -1. */
const Marker = { First: -4095, Kernel: -128, User: -512, Deferred: -640 } as const;
const CpuMode = { Mask: 7, Kernel: 1, User: 2 } as const;
const ABI_64 = 2;
/** The kernel's default for perf_event_max_stack. A chain this long was cut there. */
const DEFAULT_MAX_FRAMES = 127;

/** Writes the stack and the period of each sample of one attr. */
export class SampleStacks {
  private readonly copyLayout: CopyLayout | undefined;
  /** The bytes from the registers' ABI to the copy of the stack. */
  private readonly registerBytes: number = 0;

  constructor(
    private readonly stacks: StackLog,
    private readonly attr: Attr,
    private readonly little: boolean,
    offsets: OffsetSpace,
  ) {
    const registerMask = attr.copiedRegisters;
    if (registerMask === undefined) return;
    this.registerBytes = 16 + 8 * registerMask.toString(2).replaceAll('0', '').length;
    this.copyLayout = {
      registerMask,
      source: { read: (offset, length) => offsets.read(offset, length).bytes },
    };
  }

  /** The sample lies from `at` to `end`, and its call chain, if any, ends at `rawAt`. */
  write(row: Row, view: DataView, chunk: Chunk, at: number, rawAt: number, end: number): void {
    const { attr, little, stacks } = this;
    const { task, ip, period } = attr.sample;
    const pid = task < 0 ? UNKNOWN_SPACE : view.getInt32(at + task, little);
    const user = pid < 0 ? UNKNOWN_SPACE : pid;
    const pushed =
      attr.hasCallchain && this.pushChain(view, attr.callchainAt(view, at, end) + 8, rawAt, user);
    const hasCopy = this.attachCopy(row, view, chunk, rawAt, end, user);
    const mode = view.getUint16(at + 4, little) & CpuMode.Mask;
    if (!pushed && !(hasCopy && mode === CpuMode.User) && ip >= 0 && !attr.isTracepoint) {
      const space =
        mode === CpuMode.Kernel ? KERNEL_SPACE : mode === CpuMode.User ? user : UNKNOWN_SPACE;
      stacks.pushAddress(
        space,
        view.getInt32(at + ip + (little ? 4 : 0), little),
        view.getInt32(at + ip + (little ? 0 : 4), little),
        false,
      );
    }
    stacks.attach(row);
    if (attr.isTracepoint) return;
    if (period >= 0) stacks.setPeriod(row, getSize(view, at + period, little));
    else if (!attr.hasFrequency) stacks.setPeriod(row, attr.rate);
  }

  /** Returns whether there was any frame. */
  private pushChain(view: DataView, start: number, end: number, user: number): boolean {
    const { little, stacks } = this;
    let [space, count, isReturn] = [UNKNOWN_SPACE, 0, false];
    for (let at = start; at < end; at += 8) {
      const high = view.getInt32(at + (little ? 4 : 0), little);
      const low = view.getInt32(at + (little ? 0 : 4), little);
      if (high === -1 && low < 0 && low >= Marker.First) {
        // A key follows, for user frames that come in a record of their own.
        if (low === Marker.Deferred) {
          stacks.pushCut();
          return true;
        }
        space = low === Marker.Kernel ? KERNEL_SPACE : low === Marker.User ? user : UNKNOWN_SPACE;
        isReturn = false;
      } else if (high !== 0 || low !== 0) {
        stacks.pushAddress(space, high, low, isReturn);
        isReturn = true;
        count++;
      }
    }
    if (count === DEFAULT_MAX_FRAMES) stacks.pushCut();
    return count > 0;
  }

  /** A kernel thread has no user registers, and only 64-bit little-endian code is unwound. */
  private attachCopy(
    row: Row,
    view: DataView,
    chunk: Chunk,
    rawAt: number,
    end: number,
    user: number,
  ): boolean {
    const { copyLayout, little, registerBytes } = this;
    if (!copyLayout) return false;
    const at = this.attr.registersAt(view, rawAt, end);
    if (!little || at + registerBytes > end || getSize(view, at, little) !== ABI_64) return false;
    const size = getSize(view, at + registerBytes - 8, little);
    if (size > 0 && at + registerBytes + size + 8 > end) return false;
    this.stacks.attachCopy(row, copyLayout, user, chunk.offset + at + 8);
    return true;
  }
}
