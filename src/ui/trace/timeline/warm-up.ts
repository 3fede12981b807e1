import { remPixels } from '../../kit/use-size';
import { currentPalette } from './palette';
import { drawLabel, hatchOf, prepareSurface } from './surface';

/** The first use of a canvas and its font is slow. While a trace loads, the page has time for it. */
export function warmUpDrawing(): void {
  const palette = currentPalette();
  const frame = { width: 100, height: 20, rem: remPixels(), viewport: { fromNs: 0, toNs: 1 } };
  const surface = prepareSurface(document.createElement('canvas'), { ...frame, palette });
  if (!surface) return;
  surface.context.fillStyle = hatchOf(surface, palette.bad);
  drawLabel(surface, '0.1 s', 0, frame.width, 0);
}
