/** The stacks in scope, as other tools read them. */
import { gzip } from 'pako';
import { PbfWriter } from 'pbf';
import { FRAME_KINDS, type FrameName } from '../../base/frame-names';
import { formatWeight } from '../../base/units';
import { listAt } from '../../trace/list-table';
import { flameOf } from './flame';
import type { StackView } from './stack-view';

/** As stackcollapse writes it. A name must not hold what separates frames or lines. */
const foldedName = ({ name, kind }: FrameName) =>
  name.replaceAll(';', ':').replace(/[\r\n]/g, ' ') +
  (kind === 'kernel' ? '_[k]' : kind === 'generated' ? '_[j]' : '');

/** `thread;outer;...;inner WEIGHT`, in the order in which they first occur. */
export function* foldedLines({
  profile: { paths },
  weights,
  functions,
}: StackView): Generator<string> {
  const names = functions.map(foldedName);
  const { start, items } = paths;
  for (let path = 1; path < paths.count; path++) {
    const weight = Math.round(weights[path]);
    if (weight === 0) continue;
    let line = names[items[start[path + 1] - 1]];
    for (let at = start[path + 1] - 2; at >= start[path]; at--) line += `;${names[items[at]]}`;
    yield `${line} ${weight}`;
  }
}

/** The fields of pprof's profile.proto. */
const ProfileField = { SampleType: 1, Sample: 2, Location: 4, Function: 5, Strings: 6 } as const;

export function pprofOf({
  profile: { paths, weighing },
  weights,
  functions,
}: StackView): Uint8Array<ArrayBuffer> {
  const pbf = new PbfWriter();
  const strings = new Map([['', 0]]);
  const stringId = (text: string) => strings.get(text) ?? strings.set(text, strings.size).size - 1;
  const message = (field: number, write: () => void) => pbf.writeMessage(field, write, undefined);
  const numbers = (...values: number[]) =>
    values.forEach((value, at) => pbf.writeVarintField(at + 1, value));
  message(ProfileField.SampleType, () =>
    numbers(
      stringId(weighing.id.replace('event:', '')),
      stringId(weighing.unit === 'ns' ? 'nanoseconds' : 'count'),
    ),
  );
  const used = new Set<number>();
  for (let path = 1; path < paths.count; path++) {
    if (Math.round(weights[path]) === 0) continue;
    // Ids start at 1, and each function has one location, with its own id.
    const ids = Array.from(listAt(paths, path), (id) => id + 1);
    for (const id of ids) used.add(id);
    message(ProfileField.Sample, () => {
      pbf.writePackedVarint(1, ids);
      pbf.writePackedVarint(2, [Math.round(weights[path])]);
    });
  }
  for (const id of used) {
    const { name, module } = functions[id - 1];
    message(ProfileField.Location, () => {
      numbers(id);
      message(4, () => numbers(id));
    });
    message(ProfileField.Function, () =>
      numbers(id, stringId(name), stringId(name), stringId(module)),
    );
  }
  for (const text of strings.keys()) pbf.writeStringField(ProfileField.Strings, text);
  return gzip(pbf.finish());
}

const SVG = { width: 1200, row: 17, top: 26, letter: 6.7 };

/** XML has no place for control characters, even escaped. */
const escaped = (text: string) =>
  text
    .replace(/[\p{Cc}\ufffe\uffff]/gu, '?')
    .replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** The flame graph as it is zoomed, with no script in it. */
export function svgOf(view: StackView): string {
  const { frames, whole } = flameOf(view, SVG.width);
  const { title, unit } = view.profile.weighing;
  const height =
    SVG.top + SVG.row * frames.reduce((deepest, { depth }) => Math.max(deepest, depth + 1), 0);
  const shapes = frames.map(({ name, depth, left, width, total }) => {
    const [x, y, pixels] = [left * SVG.width, SVG.top + depth * SVG.row, width * SVG.width];
    const letters = Math.floor((pixels - 6) / SVG.letter);
    const label =
      name.name.length <= letters
        ? name.name
        : letters > 2
          ? `${Array.from(name.name)
              .slice(0, letters - 1)
              .join('')}…`
          : '';
    const text = label && `<text x="${(x + 3).toFixed(1)}" y="${y + 12}">${escaped(label)}</text>`;
    const about = `${name.name}: ${formatWeight(total, unit)}, ${((100 * total) / whole).toFixed(2)}%`;
    return `<g><title>${escaped(about)}</title><rect x="${x.toFixed(1)}" y="${y}" width="${pixels.toFixed(1)}" height="${SVG.row - 1}" fill="${FRAME_KINDS[name.kind].plainColour}" stroke="#fff" stroke-width="0.5"/>${text}</g>`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${SVG.width}" height="${height}" font-family="monospace" font-size="11">`,
    `<rect width="100%" height="100%" fill="#fff"/><text x="4" y="17" font-size="13">${escaped(`${title}: ${formatWeight(whole, unit)}`)}</text>`,
    ...shapes,
    '</svg>\n',
  ].join('\n');
}
