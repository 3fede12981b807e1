/** Runs the programs in `.eh_frame`, for the stack pointer, the frame pointer and the return address. */
import { DwarfCursor } from './dwarf-cursor';
import { Machine, type ElfFile } from './elf-file';
import { Base, type FrameRules, type Rule, type UnwindTable } from './unwind-table';

/** DWARF's numbers for the registers. */
const REGISTERS: Record<number, Registers | undefined> = {
  [Machine.X86_64]: { stackPointer: 7, framePointer: 6 },
  [Machine.Arm64]: { stackPointer: 31, framePointer: 29 },
};
const MAX_ROWS = 1 << 24;
const MAX_REMEMBERED = 64;
const Operation = { Deref: 0x06, FirstBaseRegister: 0x70 } as const;
/** How the expression for a PLT's CFA goes on after `rsp + 8`: `+ (((rip & 15) >= 11) << 3)`. */
const PLT_EXPRESSION = '128,0,63,26,59,42,51,36,34';
const UNKNOWN: Rule = [Base.Unknown, 0];
const SAME: Rule = [Base.Same, 0];

interface Registers {
  stackPointer: number;
  framePointer: number;
}

/** A common information entry: what the programs of many functions share. */
interface Common {
  codeFactor: number;
  dataFactor: number;
  returnRegister: number;
  encoding: number;
  hasAugmentation: boolean;
  initial: FrameRules;
}

type Emit = (address: number, rules: FrameRules | undefined) => void;

class FramePrograms {
  private readonly commons = new Map<number, Common>();

  constructor(
    private readonly cursor: DwarfCursor,
    private readonly registers: Registers,
  ) {}

  /** Emits each function's rules as they change, and none at its end. */
  runAll(emit: Emit): void {
    const { cursor } = this;
    while (cursor.at + 8 <= cursor.view.byteLength) {
      const start = cursor.at;
      const end = cursor.u32() + cursor.at;
      if (end < start + 8) break;
      const back = cursor.u32();
      const common = this.commons.get(start + 4 - back);
      if (back === 0) this.commons.set(start, this.readCommon(end));
      else if (common) {
        const address = cursor.pointer(common.encoding);
        const size = cursor.pointer(common.encoding & 15);
        if (common.hasAugmentation) cursor.at = cursor.leb() + cursor.at;
        if (size > 0) this.run(common, end, address, emit);
        if (size > 0) emit(address + size, undefined);
      }
      cursor.at = end;
    }
  }

  private readCommon(end: number): Common {
    const { cursor } = this;
    const [version, augmentation] = [cursor.u8(), cursor.text()];
    const common: Common = {
      codeFactor: cursor.leb(),
      dataFactor: cursor.leb(true),
      returnRegister: version === 1 ? cursor.u8() : cursor.leb(),
      encoding: 0,
      hasAugmentation: augmentation.startsWith('z'),
      initial: {
        cfa: UNKNOWN,
        returnAddress: SAME,
        framePointer: SAME,
        isSignal: augmentation.includes('S'),
      },
    };
    if (common.hasAugmentation) {
      const after = cursor.leb() + cursor.at;
      for (const letter of augmentation) {
        if (letter === 'R') common.encoding = cursor.u8();
        else if (letter === 'P') cursor.pointer(cursor.u8());
        else if (letter === 'L') cursor.u8();
      }
      cursor.at = after;
    }
    return { ...common, initial: this.run(common, end, 0, () => {}) };
  }

  private baseOf(register: number): Base {
    const { stackPointer, framePointer } = this.registers;
    if (register === stackPointer) return Base.StackPointer;
    return register === framePointer ? Base.FramePointer : Base.Unknown;
  }

  /** Compilers write only a few: a register and an offset, perhaps dereferenced, and the PLT's. */
  private expression(): Rule {
    const { cursor } = this;
    const end = cursor.leb() + cursor.at;
    const base = this.baseOf(cursor.u8() - Operation.FirstBaseRegister);
    const offset = base === Base.Unknown ? 0 : cursor.leb(true);
    const rest = Array.from({ length: Math.min(end - cursor.at, 16) }, () => cursor.u8()).join();
    cursor.at = end;
    if (base === Base.Unknown || rest === '') return [base, offset];
    if (rest === String(Operation.Deref))
      return [base === Base.StackPointer ? Base.AtStackPointer : Base.AtFramePointer, offset];
    return base === Base.StackPointer && rest === PLT_EXPRESSION ? [Base.Plt, offset] : UNKNOWN;
  }

  /** Returns the rules at the program's end. */
  private run(common: Common, end: number, firstAddress: number, emit: Emit): FrameRules {
    const { cursor } = this;
    const { codeFactor, dataFactor, initial } = common;
    const remembered: FrameRules[] = [];
    let [rules, address] = [initial, firstAddress];
    const keyOf = (register: number) =>
      register === common.returnRegister
        ? 'returnAddress'
        : register === this.registers.framePointer
          ? 'framePointer'
          : undefined;
    const save = (register: number, rule?: Rule) => {
      const key = keyOf(register);
      if (key) rules = { ...rules, [key]: rule ?? initial[key] };
    };
    const setCfa = (...cfa: Rule) => (rules = { ...rules, cfa });
    const advanceTo = (next: number) => {
      emit(address, rules);
      address = next;
    };
    const advance = (steps: number) => advanceTo(address + steps * codeFactor);
    const unknownAfter = (_operand: unknown) => UNKNOWN;
    while (cursor.at < end) {
      const code = cursor.u8();
      const low = code & 63;
      if (code >> 6 === 1) advance(low);
      else if (code >> 6 === 2) save(low, [Base.Cfa, cursor.leb() * dataFactor]);
      else if (code >> 6 === 3) save(low);
      else if (code === 0x01) advanceTo(cursor.pointer(common.encoding));
      else if (code === 0x02) advance(cursor.u8());
      else if (code === 0x03) advance(cursor.u16());
      else if (code === 0x04) advance(cursor.u32());
      else if (code === 0x05 || code === 0x11)
        save(cursor.leb(), [Base.Cfa, cursor.leb(code === 0x11) * dataFactor]);
      else if (code === 0x06) save(cursor.leb());
      else if (code === 0x07) save(cursor.leb(), [Base.Undefined, 0]);
      else if (code === 0x08) save(cursor.leb(), SAME);
      else if (code === 0x09 || code === 0x14 || code === 0x15 || code === 0x2f)
        save(cursor.leb(), unknownAfter(cursor.leb()));
      else if (code === 0x0a && remembered.length < MAX_REMEMBERED) remembered.push(rules);
      else if (code === 0x0b) rules = remembered.pop() ?? rules;
      else if (code === 0x0c) setCfa(this.baseOf(cursor.leb()), cursor.leb());
      else if (code === 0x0d) setCfa(this.baseOf(cursor.leb()), rules.cfa[1]);
      else if (code === 0x0e) setCfa(rules.cfa[0], cursor.leb());
      else if (code === 0x0f) setCfa(...this.expression());
      else if (code === 0x10) save(cursor.leb(), this.expression());
      else if (code === 0x12) setCfa(this.baseOf(cursor.leb()), cursor.leb(true) * dataFactor);
      else if (code === 0x13) setCfa(rules.cfa[0], cursor.leb(true) * dataFactor);
      else if (code === 0x16) save(cursor.leb(), unknownAfter(this.expression()));
      else if (code === 0x2e) cursor.leb();
      // 0x2d says that arm64 has signed the return address, whose signature is always masked off.
      else if (code !== 0x00 && code !== 0x2d) {
        setCfa(...UNKNOWN);
        break;
      }
    }
    emit(address, rules);
    return rules;
  }
}

/** Undefined for a file with no such table, or of a machine that is not unwound. */
export function readEhFrame(elf: ElfFile): UnwindTable | undefined {
  const [section, registers] = [elf.section('.eh_frame'), REGISTERS[elf.machine]];
  if (!section || !registers || !elf.little || elf.wordBytes !== 8) return undefined;
  const rules: FrameRules[] = [];
  const indexes = new Map<string, number>();
  const rows: [start: number, index: number][] = [];
  const cursor = new DwarfCursor(elf.view(section.offset, section.size), section.address);
  new FramePrograms(cursor, registers).runAll((address, now) => {
    if (rows.length === MAX_ROWS) throw new RangeError('Its unwind table is too long.');
    const key = now && Object.values(now).join();
    if (now && !indexes.has(key!)) indexes.set(key!, rules.push(now) - 1);
    rows.push([address, key ? indexes.get(key)! : -1]);
  });
  // One function may end where the next begins, and the last row of an address wins.
  rows.sort((a, b) => a[0] - b[0] || Number(a[1] >= 0) - Number(b[1] >= 0));
  return {
    starts: rows.map(([start]) => start),
    ruleIndexes: rows.map(([, index]) => index),
    rules,
  };
}
