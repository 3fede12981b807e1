import { frameColour, withoutTemplateArguments, type FrameName } from '../../../base/frame-names';
import type { Flame } from '../../../engine/stack-queries/flame';
import { drawLabel, type Surface } from '../timeline/surface';

export interface FlamePicture extends Pick<Flame, 'frames' | 'zoomedIndex'> {
  foundWeight?: number;
  /** In place of the colour of each frame's kind. */
  colourOf?: (frame: number, isDark: boolean) => string;
}

export const rowPixels = (rem: number) => Math.round(1.15 * rem);

export function drawFlame(
  surface: Surface,
  { frames, zoomedIndex, foundWeight, colourOf }: FlamePicture,
  scrollTop: number,
  selected: number,
): void {
  const { context, palette, width, height, rem } = surface;
  const row = rowPixels(rem);
  const boxOf = ({ left, width: share, depth }: Flame['frames'][number]) =>
    [left * width, depth * row - scrollTop, Math.max(share * width - 0.75, 0.5), row - 1] as const;
  const colours = new Map<FrameName, string>();
  const colourOfName = (name: FrameName) =>
    colours.get(name) ?? colours.set(name, frameColour(name, palette.isDark)).get(name)!;
  frames.forEach((frame, index) => {
    const [x, y, size] = boxOf(frame);
    if (y + row < 0 || y > height) return;
    const isFaint = foundWeight === undefined ? index < zoomedIndex : !frame.isFound;
    context.globalAlpha = isFaint ? 0.35 : 1;
    context.fillStyle = colourOf?.(index, palette.isDark) ?? colourOfName(frame.name);
    context.fillRect(...boxOf(frame));
    context.globalAlpha = 1;
    if (size < 2 * rem) return;
    context.fillStyle = palette.colour(isFaint ? 'text' : 'on-series');
    const { name } = frame.name;
    const isTight = name.includes('<') && context.measureText(name).width > size - rem;
    drawLabel(surface, isTight ? withoutTemplateArguments(name) : name, x, x + size, y + row / 2);
  });
  if (selected < 0) return;
  const [x, y, size] = boxOf(frames[selected]);
  Object.assign(context, { strokeStyle: palette.colour('text'), lineWidth: 2 }).strokeRect(
    x + 1,
    y + 1,
    Math.max(size - 2, 1),
    row - 3,
  );
}
