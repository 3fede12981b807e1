import { isSlots } from '../cpu/pmu';
import type { NamedEvent } from '../input/resolve';
import { type EventItem, shortName } from '../input/session';
import type { Claim } from '../predict/claim';
import type { Trial } from './trial';

/** A lone event or a group that can run, and that a plan keeps whole. */
export interface Unit {
  /** As typed, or as near as can run. */
  item: EventItem;
  /** Without :D and :e. */
  plain: EventItem;
  /** Which of D and e it has. */
  flags: string;
  /** What it needs of each PMU. */
  claims: Claim[];
  /** Equal for units that the kernel cannot tell apart. */
  signature: string;
  /** Units of one family can share a group without a change to any modifier, cgroup or filter. */
  family: string;
  leadsWithSlots: boolean;
  /** The lowest index of its events. */
  place: number;
}

export const NO_GROUP = { name: '', modifiers: '' };

const less = (modifiers: string, letters: string) =>
  modifiers && modifiers.replace(new RegExp(`[${letters}]`, 'g'), '');

export function eventWithout(event: NamedEvent, letters: string): NamedEvent {
  return { ...event, modifiers: less(event.modifiers, letters) };
}

export function groupWithout({ name, modifiers }: EventItem['group'] = NO_GROUP, letters: string) {
  return { name, modifiers: less(modifiers, letters) };
}

export function itemWithout({ members, group }: EventItem, letters: string): EventItem {
  return {
    members: members.map((event) => eventWithout(event, letters)),
    group: group && groupWithout(group, letters),
  };
}

/** Braces are needed only for several events, or to carry the group's modifiers. */
export function itemOf(members: NamedEvent[], modifiers: string): EventItem {
  return { members, group: members.length > 1 || modifiers ? { name: '', modifiers } : undefined };
}

export const nameOf = ({ members }: EventItem) => shortName(members);

export function unitOf(item: EventItem, trial: Trial): Unit {
  const { pmus } = trial.session.machine;
  const plain = itemWithout(item, 'De');
  const [leader] = item.members;
  const claims = trial
    .simulate([plain])
    .runs.flatMap(({ groups }) => groups.flatMap(({ claims }) => claims));
  const typedFlags = leader.modifiers + (item.group?.modifiers ?? '');
  const cgroups =
    item.members
      .find((event) => event.cgroups)
      ?.cgroups?.map((own) => own?.name)
      .join() ?? '';
  return {
    item,
    plain,
    flags: ['D', 'e'].filter((flag) => typedFlags.includes(flag)).join(''),
    claims,
    signature: claims.length > 0 ? `${trial.signatureOf(claims)} ${cgroups}` : '',
    family: [
      ...new Set(claims.map(({ pmu }) => pmu.name)),
      groupWithout(item.group, 'DeW').modifiers,
      cgroups,
      leader.filter,
    ].join(),
    leadsWithSlots: item.members.some((event) =>
      pmus.some((pmu, at) => isSlots(event.meanings[at], pmu)),
    ),
    place: Math.min(...item.members.map(({ index }) => index)),
  };
}

/** The unit with only these of its flags. */
export function keeping(unit: Unit, flags: string): EventItem {
  if (flags === '') return unit.plain;
  return flags === unit.flags ? unit.item : itemWithout(unit.item, less(unit.flags, flags));
}

/** One group of several units of a family. */
export function merged(units: readonly Unit[]): EventItem {
  const ordered = units.toSorted((a, b) => Number(b.leadsWithSlots) - Number(a.leadsWithSlots));
  const members = ordered.flatMap(({ plain }) => plain.members);
  return itemOf(members, groupWithout(units[0].item.group, 'DeW').modifiers);
}

export function inTypedOrder(units: readonly Unit[]): Unit[] {
  return units.toSorted((a, b) => a.place - b.place);
}
