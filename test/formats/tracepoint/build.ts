/** Writes the pieces that perf.data and trace.dat share, for either byte order and size of `long`. */
export class Machine {
  constructor(
    readonly little = true,
    readonly longBytes = 8,
  ) {}

  int(size, value) {
    const digits = BigInt.asUintN(8 * size, BigInt(value)).toString(16);
    const bytes = Buffer.from(digits.padStart(2 * size, '0'), 'hex');
    return this.little ? bytes.reverse() : bytes;
  }
  u16 = (...values) => join(values.map((value) => this.int(2, value)));
  u32 = (...values) => join(values.map((value) => this.int(4, value)));
  u64 = (...values) => join(values.map((value) => this.int(8, value)));
  long = (...values) => join(values.map((value) => this.int(this.longBytes, value)));
  sized = (size, ...parts) => join(this.int(size, join(parts).length), parts);

  get formats() {
    const long = this.longBytes;
    const ip = ['unsigned long ip', long];
    return [
      format('sched_switch', ID.switch, [
        ['char prev_comm[16]', 16],
        ['pid_t prev_pid', 4],
        ['long prev_state', long],
        ['char next_comm[16]', 16],
        ['pid_t next_pid', 4],
      ]),
      format('contention_begin', ID.lock, [
        ['void * lock_addr', long],
        ['unsigned int flags', 4],
      ]),
      format('print', ID.print, [ip, ['char buf[]', 0]], '"%ps: %s", (void *)REC->ip, REC->buf'),
      format('bprint', ID.bprint, [ip, ['const char * fmt', long], ['u32 buf[]', 0]]),
      format('kernel_stack', ID.stack, [
        ['int size', 4],
        ['unsigned long caller[8]', 8 * long],
      ]),
      format('irq_handler_entry', ID.irq, [
        ['short irq', 2],
        ['__rel_loc char[] name', 4],
      ]),
      format('ipi_entry', ID.ipi, [['const char * reason', long]]),
    ];
  }

  record(id, { tid = 7, flags = 0 }, ...fields) {
    return join(this.u16(id), Buffer.of(flags, 0), this.u32(tid), fields);
  }

  switchRecord(prev, next, state = 1) {
    const task = (tid) => [padTo(`task-${tid}\0junk`, 16), this.u32(tid)];
    return this.record(ID.switch, { tid: prev }, task(prev), this.long(state), task(next));
  }

  preamble(version, pageBytes) {
    const sizes = Buffer.of(Number(!this.little), this.longBytes);
    return join('\x17\x08\x44tracing', `${version}\0`, sizes, this.u32(pageBytes));
  }

  /** Header info, ftrace's formats, other formats, kallsyms and printk formats. */
  tracingParts({ kallsyms = '', printk = '' } = {}) {
    const page = [
      ['u64 timestamp', 8],
      ['local_t commit', this.longBytes],
      ['char data', 4080],
    ];
    return [
      join(
        'header_page\0',
        this.sized(8, fieldLines(page)),
        'header_event\0',
        this.sized(8, '#\n'),
      ),
      this.u32(0),
      join(
        this.u32(1),
        'test\0',
        this.u32(this.formats.length),
        this.formats.map((text) => this.sized(8, text)),
      ),
      this.sized(4, kallsyms),
      this.sized(4, printk),
    ];
  }
}

export const MACHINES: [string, Machine][] = [
  ['64-bit little-endian', new Machine(true, 8)],
  ['64-bit big-endian', new Machine(false, 8)],
  ['32-bit little-endian', new Machine(true, 4)],
  ['32-bit big-endian', new Machine(false, 4)],
];

export const ID = { stack: 4, print: 5, bprint: 6, switch: 300, lock: 301, irq: 302, ipi: 303 };

export const join = (...parts) =>
  Buffer.concat(parts.flat(Infinity).map((part) => Buffer.from(part)));

/** Adds NULs up to a multiple of `step`. */
export function padTo(content, step) {
  const bytes = join(content);
  return join(bytes, Buffer.alloc((step - (bytes.length % step)) % step));
}

/** A zstd frame of one uncompressed block. Like perf's, it may be left open. */
export function zstdFrame(bytes, { isClosed = true } = {}) {
  const blockHeader = new Machine().int(3, bytes.length * 8 + Number(isClosed));
  return join(Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0x50), blockHeader, bytes);
}

function fieldLines(fields) {
  let offset = 0;
  const line = ([declaration, size]) => {
    const signed = Number(!/^(__\w+ )?u|\*|char/.test(declaration));
    offset += size;
    return `\tfield:${declaration};\toffset:${offset - size};\tsize:${size};\tsigned:${signed};\n`;
  };
  return fields.map(line).join('');
}

export function format(name, id, fields, printFormat = '""') {
  const common = [
    ['unsigned short common_type', 2],
    ['unsigned char common_flags', 1],
    ['unsigned char common_preempt_count', 1],
    ['int common_pid', 4],
  ];
  return `name: ${name}\nID: ${id}\nformat:\n${fieldLines([...common, ...fields])}\nprint fmt: ${printFormat}\n`;
}
