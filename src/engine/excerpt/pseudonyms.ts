/** Replaces names. What is not known to be the kernel's own word is replaced, so that nothing slips through. */
import { USER_LOCKING } from '../../analysis/locks/callers';
import { OTHER_EVENT } from '../../trace/event-kinds';
import type { EventType } from '../../trace/event-type';
import { MARKER } from '../../trace/events/markers';
import type { Frame } from '../../trace/stacks';

const TREES =
  'ash bay beech birch box cedar elm fig fir gum hazel holly larch lime maple oak olive palm pear pine plum rowan teak yew'.split(
    ' ',
  );
const WORD = /[\p{L}\p{M}\p{So}]+/gu;
const ADDRESS = /\b\d{1,3}(\.\d{1,3}){3}\b/g;
const IDLE_TASK = /^(swapper(\/\d+)?|<idle>)$/;
const NUMBER = /^(-?\d+(\.\d+)?|0x[\da-f]{1,16})( \[[nm]s\])?$/i;
/** Any other event may be a probe, which its user named. */
const KERNEL_EVENT =
  /^(sched_(stat_\w+|process_(exec|free|wait)|wait_task|wake_idle_without_ipi|kthread_stop(_ret)?)|(hr)?timer_(start|cancel|init)|workqueue_(queue|activate)_work|block_(rq_(insert|requeue|merge)|bio_(queue|complete|remap|backmerge)|(un)?plug|getrq)|softirq_raise|page_fault_kernel|signal_(generate|deliver)|mmap_lock_released|kernel_stack|user_stack|(cpu|task)-clock|(cpu-|ref-)?cycles|instructions|(cache|branch)-(misses|references)|(page|major|minor)-faults|context-switches|offcpu-time)$/;
/** In the events that the analysis knows, these hold the kernel's words. */
const KERNEL_FIELD = /^(prev_state|rwbs|dev|flags|op|action|vec|context|function|caller|reason)$/;
const TASK_FIELD = /comm$/;
const NUMBER_LISTS = /^(args|NR)$/;

type NamedFrame = Frame & { isKernel: boolean };

/** How each kind of text goes into an excerpt. These leave it as it is. */
export class Naming {
  /** Of a thread, a process, a cgroup or a span. */
  name(text: string): string {
    return text;
  }

  eventName({ name }: EventType): string {
    return name;
  }

  fieldName(_type: EventType, name: string): string {
    return name;
  }

  fieldValue(_type: EventType, _name: string, value: string): string {
    return value;
  }

  frame(frame: NamedFrame): NamedFrame {
    return frame;
  }

  /** One of our own sentences, which may end in a cgroup's path. */
  phrase(text: string): string {
    return text;
  }

  /** Call it last. */
  note(text: string): string {
    return text;
  }
}

const isKernelEvent = ({ kind, name }: EventType) =>
  kind !== OTHER_EVENT || KERNEL_EVENT.test(name);

/** A path names its builder's folders, and a vmlinux's name may end in the release. */
const kernelFile = (path: string) => path.replace(/.*\//s, '').replace(/^vmlinu[xz].*/s, 'vmlinux');

/** Digits and punctuation stay, so that `worker-1` and `worker-2` are still one group. */
export class Pseudonyms extends Naming {
  private readonly words = new Map<string, string>();
  private readonly names = new Map<string, string>();
  private readonly numbered = new Map<string, Map<string, string>>();

  override name(text: string): string {
    let name = this.names.get(text);
    if (name === undefined) {
      const plain = text.replace(ADDRESS, (address) => this.numberedAs('address', address));
      name = IDLE_TASK.test(text) ? text : plain.replace(WORD, (word) => this.word(word));
      this.names.set(text, name);
    }
    return name;
  }

  override eventName(type: EventType): string {
    return isKernelEvent(type) ? type.name : this.numberedAs('event', type.name);
  }

  override fieldName(type: EventType, name: string): string {
    const isOwn = type.kind === MARKER ? /^(ip|buf)$/.test(name) : isKernelEvent(type);
    return name === '' || isOwn ? name : this.numberedAs('field', name);
  }

  override fieldValue(type: EventType, name: string, value: string): string {
    if (value === '') return value;
    if (TASK_FIELD.test(name)) return this.name(value);
    if (type.kind === MARKER) return this.markerLine(value);
    if (NUMBER.test(value)) return value;
    const isDeclared = type.kind !== OTHER_EVENT;
    const isHandler = name === 'name' && type.name === 'irq_handler_entry';
    const isNumberList = NUMBER_LISTS.test(name) && /^[\s\da-fx,[\]()-]*$/.test(value);
    if (isDeclared && (KERNEL_FIELD.test(name) || isHandler || isNumberList)) return value;
    return this.numberedAs('text', value);
  }

  override frame(frame: NamedFrame): NamedFrame {
    const { isKernel, symbol, module } = frame;
    const [, name = '', offset = ''] = /^(.*?)(\+0x[\da-f]+)?$/s.exec(symbol ?? '')!;
    if (symbol === '[cut]') return frame;
    // A BPF program has the name that its user gave it.
    const isProgram = [name, module].some((text) => text?.startsWith('bpf_prog_'));
    if (isKernel && !isProgram) return { ...frame, module: module && kernelFile(module) };
    // The Locks tab finds a wait's caller as the first frame outside these.
    const prefix = USER_LOCKING.test(name) ? 'futex_function' : 'function';
    const suffix = /\.so(\.|$)/.test(module ?? '') ? '.so' : '';
    return {
      ...frame,
      symbol: symbol && this.numberedAs(prefix, name) + offset,
      module: module && this.numberedAs('file', module) + suffix,
    };
  }

  override phrase(text: string): string {
    return text.replace(/(?<=cgroup )\/.*$/s, (path) => this.name(path));
  }

  override note(text: string): string {
    const numbered = [...this.numbered.values()].flatMap((known) => [...known]);
    const whole = new Map(numbered);
    for (const [name, pseudonym] of numbered) {
      for (const part of [name.split('/').at(-1)!, name.replace(/[(<].*/s, '')])
        if (!whole.has(part)) whole.set(part, pseudonym);
    }
    // A short word by itself is more likely the sender's own, unless it is a whole name.
    const isName = (word: string, token: string) =>
      word.length > 2 || this.names.has(token) || (word.length === 2 && word !== token);
    const inWords = (token: string) =>
      token.replace(
        WORD,
        (word) => (isName(word, token) && this.words.get(word.toLowerCase())) || word,
      );
    return text.replace(
      /[\p{L}\p{M}\p{So}\d_/.:~+-]*[\p{L}\p{M}\p{So}\d_]/gu,
      (token) => (token.length > 2 && whole.get(token)) || inWords(token),
    );
  }

  /** The letter that tells a span from a counter stays, and so does a counter's number. */
  private markerLine(line: string): string {
    const [, head = '', rest] = /^([BESFGHINC]\|(?=\d)|E(?=\||\s*$))?(.*)$/s.exec(line)!;
    const keeps = (part: string) => /^-?\d+(\.\d+)?(e[-+]?\d+)?\s*$/i.test(part);
    const parts = rest.split('|').map((part) => (keeps(part) ? part : this.name(part)));
    return head + parts.join('|');
  }

  /** By the order in which words come up, so that a pseudonym tells nothing of its word. */
  private word(original: string): string {
    const key = original.toLowerCase();
    let word = this.words.get(key);
    if (word === undefined) {
      word = '';
      for (let rest = this.words.size + 1; rest > 0; rest = Math.floor(rest / TREES.length))
        word += TREES[--rest % TREES.length];
      this.words.set(key, word);
    }
    return word;
  }

  private numberedAs(prefix: string, text: string): string {
    if (!this.numbered.has(prefix)) this.numbered.set(prefix, new Map());
    const known = this.numbered.get(prefix)!;
    if (!known.has(text)) known.set(text, `${prefix}_${known.size + 1}`);
    return known.get(text)!;
  }
}
