/** Walks the copy of a user stack that `perf record --call-graph dwarf` stored. */
import { addressOfHalves, type Address, type CopyLayout } from '../trace/stacks';
import { Base, type FrameRules, type Rule } from './unwind-table';

/** perf's numbers for the registers. */
const X86_64 = { pc: 8, sp: 7, fp: 6, link: -1 };
const ARM64 = { pc: 32, sp: 31, fp: 29, link: 30 };
const MAX_FRAMES = 1024;
/** A sample's size takes 16 bits. */
const MAX_COPY_BYTES = 1 << 16;
/** Above this, arm64 keeps a return address's signature. */
const ARM64_ADDRESS_LIMIT = 2 ** 16;

export interface Unwound {
  /** Innermost first. */
  frames: { address: Address; isReturn: boolean }[];
  /** It did not reach the thread's first function. */
  isCut: boolean;
}

/** The rules for an address, and that address within its binary. */
export type RuleFinder = (address: Address) => { rules: FrameRules; linked: Address } | undefined;

function readCopy({ source, registerMask }: CopyLayout, offset: number) {
  const bits = registerMask.toString(2).split('').reverse();
  const countBelow = (register: number) =>
    bits.slice(0, register).filter((bit) => bit === '1').length;
  const stackAt = 8 * countBelow(bits.length) + 8;
  const viewOf = (length: number) => {
    const bytes = source.read(offset, length);
    // A damaged size may reach past the file's end.
    const { buffer, byteOffset } = bytes.length < length ? new Uint8Array(length) : bytes;
    return new DataView(buffer, byteOffset, length);
  };
  const size = Math.min(viewOf(stackAt).getUint32(stackAt - 8, true), MAX_COPY_BYTES);
  const view = viewOf(stackAt + size + 8);
  const isArm64 = bits[ARM64.pc] === '1' && bits.length <= 47 && bits[ARM64.link] === '1';
  const numbers = isArm64 ? ARM64 : X86_64;
  const wordAt = (at: number) =>
    addressOfHalves(
      view.getUint32(at + 4, true) % (isArm64 ? ARM64_ADDRESS_LIMIT : 2 ** 32),
      view.getUint32(at, true),
    );
  const register = (number: number) =>
    bits[number] === '1' ? wordAt(8 * countBelow(number)) : NaN;
  const [pc, sp, fp, link] = [numbers.pc, numbers.sp, numbers.fp, numbers.link].map(register);
  // The kernel says after the copy how much of it was filled.
  const filled = size > 0 ? Math.min(view.getUint32(stackAt + size, true), size) : 0;
  const read = (address: Address) =>
    address >= sp && address + 8 <= sp + filled ? wordAt(stackAt + address - sp) : NaN;
  return { registers: { pc, sp, fp, link }, read };
}

/** An unknown value is NaN, and ends the walk when it is needed. */
export function unwind(layout: CopyLayout, offset: number, findRules: RuleFinder): Unwound {
  const { registers, read } = readCopy(layout, offset);
  let { pc, sp, fp, link } = registers;
  const frames: Unwound['frames'] = [];
  for (let isReturn = false; pc > 0 && frames.length < MAX_FRAMES;) {
    frames.push({ address: pc, isReturn });
    const found = findRules(pc - Number(isReturn));
    if (!found) break;
    const { rules, linked } = found;
    if (rules.returnAddress[0] === Base.Undefined) return { frames, isCut: false };
    const valueOf = ([base, distance]: Rule, cfa = NaN): number => {
      if (base === Base.Cfa) return cfa + distance;
      if (base === Base.StackPointer) return sp + distance;
      if (base === Base.FramePointer) return fp + distance;
      if (base === Base.Plt) return sp + distance + (linked % 16 >= 11 ? 8 : 0);
      if (base === Base.AtStackPointer) return read(sp + distance);
      return base === Base.AtFramePointer ? read(fp + distance) : NaN;
    };
    const cfa = valueOf(rules.cfa);
    const restore = (rule: Rule, same: number) =>
      rule[0] === Base.Same ? same : read(valueOf(rule, cfa));
    // Only a function that calls none can have no stack of its own.
    if (!(cfa > sp || (cfa === sp && frames.length === 1) || rules.isSignal)) break;
    // After an epilogue has popped the frame pointer, its rule may still lead below the stack.
    const savedFp =
      valueOf(rules.framePointer, cfa) < registers.sp ? fp : restore(rules.framePointer, fp);
    [pc, fp, sp, link] = [restore(rules.returnAddress, link), savedFp, cfa, NaN];
    isReturn = !rules.isSignal;
  }
  return { frames, isCut: pc !== 0 };
}
