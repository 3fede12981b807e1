import type { Surface } from './surface';

export type Fill = string | CanvasPattern;

/** Gathers rectangles, to paint each colour once. */
export class Batch {
  private readonly rectangles = new Map<Fill, number[]>();
  private readonly pixel = 1 / devicePixelRatio;

  add(fill: Fill, left: number, right: number, top: number, height: number): void {
    let numbers = this.rectangles.get(fill);
    if (!numbers) this.rectangles.set(fill, (numbers = []));
    const width = Math.max(right - left, this.pixel);
    const last = numbers.length - 4;
    // From afar, most columns only continue their neighbour.
    const continues =
      last >= 0 &&
      numbers[last + 1] === top &&
      numbers[last + 3] === height &&
      numbers[last] + numbers[last + 2] === left;
    if (continues) numbers[last + 2] += width;
    else numbers.push(left, top, width, height);
  }

  paint({ context }: Surface): void {
    for (const [fill, numbers] of this.rectangles) {
      context.fillStyle = fill;
      for (let at = 0; at < numbers.length; at += 4) {
        context.fillRect(numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3]);
      }
    }
    this.rectangles.clear();
  }
}
