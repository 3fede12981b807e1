import { weightOf } from '../assign/constraint';
import { selectorOf } from '../cpu/encoding';
import { FILTERS_AND_ANY, metricOf } from '../cpu/intel-rules';
import type { Pmu } from '../cpu/pmu';
import type { Tool } from '../input/perf-options';
import type { Meaning } from '../input/resolve';
import { type Claim, claimOf } from './claim';
import type { Member } from './perf-groups';
import { PmuState } from './pmu-state';

export type RefusalCause =
  | 'absent'
  | 'register-value'
  | 'precise-counting'
  | 'too-precise'
  | 'not-ibs'
  | 'topdown-filter'
  | 'metric-sampled'
  | 'metric-without-slots'
  | 'no-counter'
  | 'no-pebs-counter'
  | 'group-too-big'
  | 'member-flag';

export interface Refusal {
  member: Member;
  cause: RefusalCause;
  errno: 'ENOENT' | 'EINVAL' | 'EOPNOTSUPP';
  /** With 'group-too-big': the members so far, and this one. */
  claims?: Claim[];
}

export interface OpenGroup {
  /** Those that the kernel accepted. */
  members: Member[];
  claims: Claim[];
  pinned: boolean;
  exclusive: boolean;
  /** With any of these, perf cannot read the group. */
  refusals: Refusal[];
  /** It is a piece of a weak group that this refusal broke up. */
  brokenBy?: Refusal;
}

export interface Opened {
  /** In order of opening. */
  groups: OpenGroup[];
  /** The refusal at which perf gives up. */
  abort?: Refusal;
}

const SLOTS = 0x0400;
const IBS_EVENTS = [0x76n, 0xc1n];

type Verdict = Pick<Refusal, 'cause' | 'errno' | 'claims'> | { claim?: Claim };
const invalid = (cause: RefusalCause) => ({ cause, errno: 'EINVAL' }) as const;

export function isSlots(meaning: Meaning | undefined, pmu: Pmu): boolean {
  return pmu.metrics > 0 && meaning !== undefined && selectorOf(meaning.config) === SLOTS;
}

/** One member's way through perf_event_open(). */
class Opening {
  constructor(
    private readonly pmu: Pmu,
    private readonly tool: Tool,
    private readonly typed: readonly Member[],
  ) {}

  open(member: Member, accepted: readonly Claim[]): Verdict {
    const { meaning, modifiers } = member;
    let verdict: Verdict = {};
    if (meaning) {
      // With :P, perf steps down from the highest precision until the event opens.
      const steps = modifiers.includes('P') && this.samples(member);
      const typed = modifiers.includes('p') ? modifiers.split('p').length - 1 : 0;
      let precise = steps ? 3 : typed;
      do verdict = this.initialize(member, meaning, precise, accepted);
      while (steps && 'cause' in verdict && precise-- > 0);
    }
    const isFlagged = member !== this.typed[0] && /[De]/.test(modifiers);
    return isFlagged && !('cause' in verdict) ? invalid('member-flag') : verdict;
  }

  /** With :S, one event of the group samples and the others are only read. */
  private samples(member: Member): boolean {
    if (this.tool === 'stat') return false;
    const [leader, second] = this.typed;
    if (!leader.modifiers.includes('S') || !second) return true;
    return member === (isSlots(leader.meaning, this.pmu) ? second : leader);
  }

  private initialize(
    member: Member,
    meaning: Meaning,
    precise: number,
    accepted: readonly Claim[],
  ) {
    const early =
      (precise > 0 && this.checkPrecise(member, meaning, precise)) || this.check(member, meaning);
    if (early) return early;
    const claim = claimOf(member.event.index, meaning, precise, this.pmu);
    if (weightOf(claim.constraint) === 0)
      return invalid(precise ? 'no-pebs-counter' : 'no-counter');
    const claims = [...accepted, claim];
    const fits = accepted.length === 0 || new PmuState(this.pmu, true).add(claims);
    return fits ? { claim } : { ...invalid('group-too-big'), claims };
  }

  private checkPrecise(member: Member, meaning: Meaning, precise: number): Verdict | undefined {
    if (precise > this.pmu.maxPrecise) return { cause: 'too-precise', errno: 'EOPNOTSUPP' };
    const isAmd = this.pmu.vendor === 'amd';
    if (isAmd && !IBS_EVENTS.includes(meaning.config)) return { cause: 'not-ibs', errno: 'ENOENT' };
    if (!this.samples(member)) return invalid('precise-counting');
    // IBS is a PMU of its own, and takes no core counter.
    return isAmd ? {} : undefined;
  }

  private check(member: Member, { absent, config, config1 }: Meaning): Verdict | undefined {
    if (absent) return { cause: 'absent', errno: absent };
    const { pmu } = this;
    const use = pmu.registers[selectorOf(config)];
    if (use && !member.meaning?.legacy && config1 & ~use.validBits)
      return invalid('register-value');
    const metric = pmu.metrics > 0 ? metricOf(config) : undefined;
    if (metric === undefined && !isSlots(member.meaning, pmu)) return undefined;
    if (config1 !== 0n || config & FILTERS_AND_ANY) return invalid('topdown-filter');
    if (metric === undefined || metric >= pmu.metrics) return undefined;
    const [leader] = this.typed;
    if (this.samples(member)) return invalid('metric-sampled');
    return isSlots(leader.meaning, pmu) ? undefined : invalid('metric-without-slots');
  }
}

function openGroup(typed: readonly Member[], pmu: Pmu, tool: Tool): OpenGroup {
  const { modifiers } = typed[0];
  const group: OpenGroup = {
    members: [],
    claims: [],
    pinned: modifiers.includes('D'),
    exclusive: modifiers.includes('e'),
    refusals: [],
    brokenBy: undefined,
  };
  const opening = new Opening(pmu, tool, typed);
  for (const member of typed) {
    const verdict = opening.open(member, group.claims);
    if ('cause' in verdict) {
      group.refusals.push({ member, ...verdict });
    } else {
      group.members.push(member);
      if (verdict.claim) group.claims.push(verdict.claim);
    }
  }
  return group;
}

/** Topdown events stay with the leader, and every other member goes alone. */
function breakUp([leader, ...others]: readonly Member[]): Member[][] {
  return [
    [leader, ...others.filter(({ topdown }) => topdown)],
    ...others.filter(({ topdown }) => !topdown).map((member) => [member]),
  ];
}

/** Opens the groups as perf does, with its second try for weak ones. */
export function openAll(typedGroups: readonly Member[][], pmu: Pmu, tool: Tool): Opened {
  const opened: Opened = { groups: [] };
  const queue = typedGroups.map((typed): [Member[], Refusal?] => [typed]);
  for (const [typed, brokenBy] of queue) {
    const group = openGroup(typed, pmu, tool);
    const [first] = group.refusals;
    const leaderRefused = first?.member === typed[0];
    const breaker = group.refusals.find(
      ({ errno, member }) => errno === 'EINVAL' && member.modifiers.includes('W'),
    );
    if (breaker && !brokenBy && !leaderRefused) {
      const pieces = breakUp(typed).map((piece): [Member[], Refusal] => [piece, breaker]);
      // perf stat reopens them after all other events, and perf record at once.
      const place = tool === 'stat' ? queue.length : queue.findIndex(([own]) => own === typed) + 1;
      queue.splice(place, 0, ...pieces);
      continue;
    }
    if (tool === 'record' || (leaderRefused && typed.length > 1)) opened.abort ??= first;
    group.brokenBy = brokenBy;
    opened.groups.push(group);
  }
  return opened;
}
