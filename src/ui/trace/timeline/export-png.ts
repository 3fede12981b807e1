import { download } from '../../kit/download';
import type { Palette } from './palette';
import type { TimelineRow } from './rows';
import { fontOf } from './surface';

function textOf(row: TimelineRow): string {
  if (row.kind === 'thread')
    return `${row.isNested ? '    ' : ''}${row.thread.name} ${row.thread.tid}`;
  if (row.kind === 'unrecorded') return `CPU ${row.cpus}`;
  return row.kind === 'cpu' ? `    CPU ${row.cpu}` : row.title;
}

/** The ruler and the tracks as they are on screen, with their labels, which on screen are not canvas. */
export async function exportPng(
  timeline: HTMLElement,
  rows: TimelineRow[],
  palette: Palette,
  rem: number,
): Promise<void> {
  const [ruler, tracks] = ['ruler', 'tracks'].map((part) =>
    timeline.querySelector<HTMLCanvasElement>(`[data-export=${part}]`)!,
  );
  const density = tracks.width / tracks.clientWidth;
  const labelWidth = tracks.getBoundingClientRect().left - timeline.getBoundingClientRect().left;
  const left = Math.round(labelWidth * density);
  const image = new OffscreenCanvas(left + tracks.width, ruler.height + tracks.height);
  const context = image.getContext('2d')!;
  Object.assign(context, {
    font: fontOf(rem * density, 0.75),
    textBaseline: 'middle',
    fillStyle: palette.surface,
  });
  context.fillRect(0, 0, image.width, image.height);
  for (const row of rows) {
    const [top, height] = [ruler.height + row.top * density, row.height * density];
    context.fillStyle = row.kind === 'group' ? palette.backdrop : palette.surface;
    context.fillRect(0, top, left, height);
    context.fillStyle = palette.text;
    context.fillText(textOf(row), 8 * density, top + height / 2, left - 12 * density);
  }
  context.fillStyle = palette.surface;
  context.fillRect(0, 0, left, ruler.height);
  context.drawImage(ruler, left, 0);
  context.drawImage(tracks, left, ruler.height);
  download('perfloupe-timeline.png', await image.convertToBlob());
}
