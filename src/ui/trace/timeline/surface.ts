import type { TimeRange } from '../../../base/tracks';
import type { Palette } from './palette';

/** A canvas that is ready to draw a span of time on, in CSS pixels. */
export interface Surface {
  context: CanvasRenderingContext2D;
  width: number;
  height: number;
  rem: number;
  palette: Palette;
  viewport: TimeRange;
  /** Snapped to device pixels, and kept near the canvas, since far-off coordinates lose precision. */
  xOf: (ns: number) => number;
}

export const fontOf = (rem: number, size = 0.6875) =>
  `500 ${size * rem}px Inter, system-ui, sans-serif`;

export function prepareSurface(
  canvas: HTMLCanvasElement | null,
  frame: Pick<Surface, 'width' | 'height' | 'rem' | 'palette' | 'viewport'>,
): Surface | undefined {
  const { width, height, viewport } = frame;
  const context = canvas?.getContext('2d');
  if (!canvas || !context || width <= 0 || height <= 0) return undefined;
  const density = devicePixelRatio;
  const [deviceWidth, deviceHeight] = [Math.round(width * density), Math.round(height * density)];
  if (canvas.width !== deviceWidth || canvas.height !== deviceHeight) {
    Object.assign(canvas, { width: deviceWidth, height: deviceHeight });
  }
  context.setTransform(density, 0, 0, density, 0, 0);
  context.font = fontOf(frame.rem);
  context.textBaseline = 'middle';
  context.fillStyle = frame.palette.colour('surface');
  context.fillRect(0, 0, width, height);
  const scale = width / (viewport.toNs - viewport.fromNs);
  const xOf = (ns: number) =>
    Math.round(Math.min(Math.max((ns - viewport.fromNs) * scale, -8), width + 8) * density) /
    density;
  return { ...frame, context, xOf };
}

const hatches = new Map<string, CanvasPattern | null>();

export function hatchOf(
  { context }: { context: CanvasFillStrokeStyles },
  colour: string,
): CanvasPattern | string {
  if (!hatches.has(colour)) {
    const tile = new OffscreenCanvas(6, 6);
    const pen = tile.getContext('2d')!;
    pen.fillStyle = colour;
    for (let step = 0; step < 6; step++) pen.fillRect(step, 5 - step, 1, 1);
    hatches.set(colour, context.createPattern(tile, 'repeat'));
  }
  return hatches.get(colour) ?? colour;
}

/** Cuts the text to fit between the edges, and draws nothing where only a letter or two would. */
export function drawLabel(
  { context, rem, width }: Surface,
  text: string,
  left: number,
  right: number,
  y: number,
): void {
  const start = Math.max(left, 0) + 0.25 * rem;
  const room = Math.min(right, width) - start - 0.15 * rem;
  if (room < 1.5 * rem || !text) return;
  const needed = context.measureText(text).width;
  const letters = Array.from(text);
  const kept = Math.floor((letters.length * room) / needed) - 1;
  context.fillText(needed <= room ? text : `${letters.slice(0, kept).join('')}…`, start, y, room);
}
