import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { flame, functions, stretches, unnamed } from '../../src/engine/areas/stacks';
import { holdAnalysis } from '../../src/engine/open-analysis';
import { foldedLines, pprofOf, svgOf } from '../../src/engine/stack-queries/exports';
import { StackView } from '../../src/engine/stack-queries/stack-view';
import { fieldsOf, numbersOf } from '../../src/formats/perfetto/wire';
import { traceOf } from '../formats/perfetto/write-perfetto';
import { textOf } from '../formats/tracepoint/inspect';
import { analyseFiles } from '../support/events';
import { openShop, referenceOf } from '../support/shop';

const linesOf = (analysis, settings = {}, scope = {}) => [
  ...foldedLines(new StackView(analysis, settings, scope)),
];
const total = (weights) => Object.values(weights).reduce((sum, weight) => sum + weight, 0);

/** The weights by stack, keeping only the service's own functions, as `time.json` has them. */
function ownWeights(analysis, weight, { ownFunctions }) {
  const own = new RegExp(`^(?:.*::|JS:\\*)?(${ownFunctions.join('|')})(?!\\w)`);
  const weights = {};
  for (const [, stack, count] of linesOf(analysis, { weight }).map((line) =>
    /^(.*) (\d+)$/.exec(line),
  )) {
    const key = stack
      .split(';')
      .slice(1)
      .flatMap((frame) => own.exec(frame)?.[1] ?? [])
      .join(';');
    if (key) weights[key] = (weights[key] ?? 0) + Number(count);
  }
  return weights;
}

const sharesOf = (weights) =>
  Object.fromEntries(
    Object.entries(weights).map(([key, weight]) => [key, (weight / total(weights)).toFixed(6)]),
  );

describe("the stacks are perf script's", () => {
  test.each(['profile-fp', 'causes-perf'])('on the CPU in %s', async (name) => {
    const reference = referenceOf(name);
    expect(sharesOf(ownWeights(await openShop(name), 'cpu', reference))).toEqual(
      sharesOf(reference.cpuSamples),
    );
  });

  test('off the CPU', async () => {
    const reference = referenceOf('causes-perf');
    const ours = ownWeights(await openShop('causes-perf'), 'off-cpu', reference);
    for (const [stack, ns] of Object.entries(reference.offCpuNs))
      expect(Math.abs(ours[stack] - ns)).toBeLessThan(total(reference.offCpuNs) / 100);
  });

  test("unwound from .eh_frame, and marked as cut where libc's is missing", async () => {
    const [analysis, reference] = [await openShop('profile-dwarf'), referenceOf('profile-dwarf')];
    const ours = ownWeights(analysis, 'cpu', reference);
    const [hottest] = Object.entries(reference.cpuSamples).sort((a, b) => b[1] - a[1])[0];
    expect(Object.entries(ours).sort((a, b) => b[1] - a[1])[0][0]).toBe(hottest);
    expect(
      linesOf(analysis).filter((line) => line.includes('mix_block') && !line.includes(';[cut];')),
    ).toEqual([]);
  });

  test.each([
    ['with times', (text) => text],
    ['with no times, and CRLF', (text) => text.replace(/ \d+\.\d+:/g, '').replaceAll('\n', '\r\n')],
  ])('from its text, %s', async (_, change) => {
    const reference = referenceOf('profile-fp');
    const analysis = await analyseFiles({
      text: change(await textOf('profile-fp/script-ns.txt.xz')),
    });
    expect(sharesOf(ownWeights(analysis, 'cpu', reference))).toEqual(
      sharesOf(reference.cpuSamples),
    );
  });
});

test("wall time adds up to a thread's life, and a sleep carries its waker's stack", async () => {
  const analysis = await openShop('causes-perf');
  const view = new StackView(analysis, { weight: 'wall' }, { search: 'reader' });
  const thread = analysis.threads.find(({ name }) => name === 'reader');
  const { states } = analysis.schedule;
  const livedNs =
    states.startNs(states.end[thread.index] - 1) - states.startNs(states.first[thread.index]);
  expect(view.whole / livedNs).toBeCloseTo(1, 2);
  expect(
    linesOf(analysis, { weight: 'off-cpu', showsWakers: true }, { search: 'reader' }).join('\n'),
  ).toMatch(/pipe_read.*\[woken by feeder\].*pipe_write.*\[libc\.so\.6\]/);
});

test('two plugins at one address keep their own moments, and missing files are listed', async () => {
  await openShop('profile-fp');
  const momentsOf = (plugin) => {
    const [focus] = functions({ search: plugin }, {}, 1).keys;
    return stretches({ focus, selected: [] }, {});
  };
  const [tax, ship] = ['plugin_tax', 'plugin_ship'].map(momentsOf);
  expect(Math.max(...tax.map(({ toNs }) => toNs))).toBeLessThan(
    Math.min(...ship.map(({ fromNs }) => fromNs)),
  );
  expect(unnamed({}, {}).files[0].path).toMatch(/libc\.so\.6$/);
});

describe('folded stacks', () => {
  const FOLDED = 'main;parse;parse;read_[k] 6\nmain;parse 3\nmain;<draw> & "more";read_[k] 1\n';
  const open = async (text = FOLDED) => {
    const analysis = await analyseFiles({ text });
    holdAnalysis(analysis);
    return analysis;
  };
  const framesOf = (settings) =>
    flame(settings, {}, 1000).frames.map(
      ({ depth, name, total: all, self }) => `${depth} ${name.name} ${self}/${all}`,
    );

  test.each([
    ['as they are', FOLDED],
    [
      'under a prompt, with CRLF and a BOM',
      `\ufeff$ cat out.folded\r\n\r\n${FOLDED.replaceAll('\n', '\r\n')}`,
    ],
    ['in UTF-16', Buffer.from(`\ufeff${FOLDED}`, 'utf16le')],
  ])('come back unchanged, %s', async (_, text) => {
    expect(linesOf(await open(text))).toEqual(FOLDED.trim().split('\n'));
  });

  test('fold, hide, invert and focus', async () => {
    const analysis = await open();
    expect(linesOf(analysis, { foldsRecursion: true, hidesKernel: true })).toEqual([
      'main;parse 9',
      'main;<draw> & "more" 1',
    ]);
    expect(
      framesOf({ isInverted: true })
        .filter((frame) => frame.startsWith('1 '))
        .sort(),
    ).toEqual(['1 parse 0/3', '1 read 0/7']);
    const [focus] = functions({ search: 'parse' }, {}, 1).keys;
    expect(framesOf({ focus })).toEqual(['0 all 0/9', '1 parse 3/9', '2 parse 0/6', '3 read 6/6']);
  });

  test('a search counts a stack once, however often it matches', async () => {
    await open();
    expect(flame({ search: 'PARSE|draw' }, {}, 1000)).toMatchObject({ foundWeight: 10, whole: 10 });
    expect(flame({ search: 'parse' }, {}, 1000).foundWeight).toBe(9);
  });

  test('names stay text in the SVG, and pprof has the weights', async () => {
    const view = new StackView(await open(), {}, {});
    expect(svgOf(view)).toContain('&#60;draw&#62; &#38; &#34;more&#34;');
    const lastSample = fieldsOf(gunzipSync(pprofOf(view))).get(2).content;
    expect([numbersOf(lastSample, 1).length, numbersOf(lastSample, 2)]).toEqual([3, [1]]);
  });
});

test("Perfetto's samples have their interned frames, and the period of their timebase", async () => {
  const entry = (table, id, ...fields) => [table, [[1, id], ...fields]];
  const sample = (ns) => [
    [8, ns],
    [10, 1],
    [
      66,
      [
        [1, 0],
        [2, 40],
        [3, 41],
        [4, 1],
      ],
    ],
  ];
  const trace = traceOf(
    [
      [10, 1],
      [13, 1],
      [
        59,
        [
          [
            12,
            [
              [
                1,
                [
                  [2, 100],
                  [4, 1],
                ],
              ],
            ],
          ],
        ],
      ],
      [
        12,
        [
          entry(5, 1, [2, 'main']),
          entry(5, 2, [2, '_ZN4shop5totalEv']),
          entry(17, 1, [2, 'shop']),
          entry(19, 1, [7, 1]),
          entry(6, 1, [2, 1], [3, 1]),
          entry(6, 2, [2, 2], [3, 1]),
          entry(7, 1, [2, 1], [2, 2]),
        ],
      ],
    ],
    sample(1000),
    sample(10_001_000),
  );
  expect(linesOf(await analyseFiles({ trace }), { mergesThreads: true })).toEqual([
    'main;shop::total 20000000',
  ]);
});
