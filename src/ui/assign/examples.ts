import type { AssignEvent, AssignScenario } from '../../scenario/assign';
import type { Example } from '../kit/ExampleList';

function scenario(general: number, events: AssignEvent[], more?: Partial<AssignScenario>) {
  const counters = { general, fixed: 0 };
  return { version: 1, kind: 'assign', counters, events, ...more } satisfies AssignScenario;
}

const on = (general: number[], ...names: string[]) => names.map((name) => ({ name, general }));
const flagged = (name: string, general: number[]) => ({ name, general, overlap: true });

const LOW_THREE = on([0, 1, 2], '0x043', '0x045', '0x046');
const FAMILY_15H = [flagged('0x02E', [0, 3]), ...LOW_THREE];
const FOUR = [0, 1, 2, 3];
const SIX = [0, 1, 2, 3, 4, 5];

export const EXAMPLES: Example<AssignScenario>[] = [
  {
    title: 'One backtrack',
    lesson: 'AMD family 15h: 0x02E first takes a counter that the other three need.',
    scenario: scenario(6, FAMILY_15H),
  },
  {
    title: 'No overlap flag',
    lesson: 'The same masks without the flag: nothing is saved, so nothing can be taken back.',
    scenario: scenario(6, [...on([0, 3], '0x02E'), ...LOW_THREE]),
  },
  {
    title: 'A retry uses up gpmax',
    lesson: 'Six events fit on six counters, but the one that moved is counted twice.',
    scenario: scenario(6, [...FAMILY_15H, ...on(SIX, '0x0C0', '0x0C2')]),
  },
  {
    title: 'The stack holds only two',
    lesson: 'Made-up masks: the third save is dropped, and it is the one that matters.',
    scenario: scenario(8, [
      flagged('a', [0, 3]),
      flagged('b', [1, 4]),
      flagged('c', [2, 5]),
      ...on([2, 6, 7], 'd', 'e', 'f'),
    ]),
  },
  {
    title: 'Nothing fits',
    lesson: 'Six events and six counters, yet no algorithm could place them.',
    scenario: scenario(6, [...FAMILY_15H, ...on([3], '0x003'), ...on(SIX, '0x0C0')]),
  },
  {
    title: 'Fixed counters first',
    lesson: "Intel: the watchdog's cycles takes fixed1, which pushes yours onto a general counter.",
    scenario: scenario(
      4,
      [
        { name: 'NMI watchdog', general: FOUR, fixed: [1] },
        { name: 'cycles', general: FOUR, fixed: [1] },
        { name: 'instructions', general: FOUR, fixed: [0] },
        { name: 'ref-cycles', general: [], fixed: [2] },
        ...on(FOUR, 'branches'),
      ],
      { counters: { general: 4, fixed: 3 } },
    ),
  },
  {
    title: 'A pair takes two',
    lesson: 'AMD Zen: a floating-point event needs an even counter and the one above it.',
    scenario: scenario(
      6,
      [
        ...on(SIX, 'cycles', 'instructions'),
        { name: 'fp_ret_sse_avx_ops.all', general: [0, 2, 4], pair: true },
        { name: 'fp_ret_sse_avx_ops.div_flops', general: [0, 2, 4], pair: true },
      ],
      { maxGeneral: 4 },
    ),
  },
  {
    title: 'Why the stack is short',
    lesson: 'Made-up masks, all flagged and hopeless: pick a stack depth on the right.',
    scenario: scenario(
      5,
      ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => flagged(name, [...FOUR, 4])),
      { maxGeneral: 32 },
    ),
  },
];
