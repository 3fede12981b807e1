import type { TraceInfo } from '../../../engine/trace-queries/info';
import { download } from '../../kit/download';
import { trackTitle } from '../common/labels';
import type { TraceSession } from '../session/session';
import type { Palette } from './palette';
import { captionOf, drawCaption } from './png-caption';
import type { TimelineRow } from './rows';
import { fontOf } from './surface';

function textOf(info: TraceInfo, row: TimelineRow): string {
  if (row.kind === 'track') return (row.isNested ? '    ' : '') + trackTitle(info, row.track);
  return row.kind === 'group' ? row.title : `    CPU ${row.cpus}`;
}

/** The ruler and the tracks as they are on screen, with their labels, which on screen are not canvas. */
export async function exportPng(
  timeline: HTMLElement,
  session: TraceSession,
  rows: TimelineRow[],
  palette: Palette,
  rem: number,
): Promise<void> {
  const { info } = session;
  const caption = await captionOf(session);
  const [ruler, tracks] = ['ruler', 'tracks'].map((part) =>
    timeline.querySelector<HTMLCanvasElement>(`[data-export=${part}]`)!,
  );
  const density = tracks.width / tracks.clientWidth;
  const labelWidth = tracks.getBoundingClientRect().left - timeline.getBoundingClientRect().left;
  const left = Math.round(labelWidth * density);
  const head = drawCaption(caption, left + tracks.width, palette, rem * density);
  const image = new OffscreenCanvas(head.width, head.height + ruler.height + tracks.height);
  const context = image.getContext('2d')!;
  context.translate(0, head.height);
  Object.assign(context, {
    font: fontOf(rem * density, 0.75),
    textBaseline: 'middle',
    fillStyle: palette.colour('surface'),
  });
  context.fillRect(0, 0, image.width, image.height);
  for (const row of rows) {
    const [top, height] = [ruler.height + row.top * density, row.height * density];
    context.fillStyle =
      row.kind === 'group' ? palette.colour('backdrop') : palette.colour('surface');
    context.fillRect(0, top, left, height);
    context.fillStyle = palette.colour('text');
    context.fillText(textOf(info, row), 8 * density, top + height / 2, left - 12 * density);
  }
  context.fillStyle = palette.colour('surface');
  context.fillRect(0, 0, left, ruler.height);
  context.drawImage(ruler, left, 0);
  context.drawImage(tracks, left, ruler.height);
  context.drawImage(head, 0, -head.height);
  download('perfloupe-timeline.png', await image.convertToBlob());
}
