import { listOf } from '../../../base/units';
import type { EventItem } from '../input/session';
import { keeping, merged, nameOf, type Unit } from './unit';

/** One item of a planned list: a unit with some of its flags, or several units in one group. */
export interface Block {
  units: Unit[];
  flags: string;
  /** Made on first use, and kept so that a trial opens it only once. */
  item?: EventItem;
}

export type Layout = Block[];

export const asTyped = (unit: Unit): Block => ({ units: [unit], flags: unit.flags });
export const asPlain = (...units: Unit[]): Block => ({ units, flags: '' });

/** The ways in which one unit can stand alone, nearest to what was typed first. */
export function variantsOf(unit: Unit): Block[] {
  return [...new Set([unit.flags, ...unit.flags.split(''), ''])].map((flags) => ({
    units: [unit],
    flags,
  }));
}

export function itemsOf(layout: Layout): EventItem[] {
  return layout.map((block) => {
    const { units, flags } = block;
    return (block.item ??= units.length === 1 ? keeping(units[0], flags) : merged(units));
  });
}

/** Gives back each :D and :e that does no harm. */
export function withFlagsBack(start: Layout, isAsGood: (layout: Layout) => boolean): Layout {
  let layout = start;
  for (const [at, { units, flags }] of start.entries()) {
    if (units.length > 1) continue;
    const fuller = variantsOf(units[0]).filter((variant) => variant.flags.length > flags.length);
    layout = fuller.map((variant) => layout.with(at, variant)).find(isAsGood) ?? layout;
  }
  return layout;
}

const MOST_NAMED = 4;

export function someOf(names: readonly string[]): string {
  const more = names.length - MOST_NAMED + 1;
  return listOf(more > 1 ? [...names.slice(0, MOST_NAMED - 1), `${more} more`] : names);
}

/** One sentence for each modifier that the blocks have dropped. */
export function droppedModifiers(layout: Layout): string[] {
  const drops = (flag: string) =>
    layout.flatMap(({ units, flags }) =>
      units.filter((unit) =>
        flag === 'W'
          ? units.length > 1 && unit.item.group?.modifiers.includes(flag)
          : unit.flags.includes(flag) && !flags.includes(flag),
      ),
    );
  const why = {
    D: 'pinned, it would take from the others',
    e: 'exclusive, it would keep the others off',
    W: 'it is part of a larger group now',
  };
  return Object.entries(why).flatMap(([flag, reason]) => {
    const names = drops(flag).map(({ item }) => nameOf(item));
    return names.length > 0 ? `:${flag} is dropped from ${someOf(names)}: ${reason}.` : [];
  });
}
