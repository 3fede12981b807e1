/** Finds a place for a term's hint in which it hides no field. */
import { cross, least, sum } from 'd3';

export interface Placement {
  side: 'top' | 'bottom' | 'right' | 'left';
  align: 'center' | 'start' | 'end';
  sideOffset: number;
  alignOffset?: number;
}

const GAP = 4;
export const WINDOW_MARGIN = 8;
export const ABOVE: Placement = { side: 'top', align: 'center', sideOffset: GAP };

/** Nearest to the term first. In a column of fields, the only free place is beside the column. */
function choicesFor(term: Element): Placement[] {
  const { right, height } = term.getBoundingClientRect();
  const column = term.closest('[data-fields]')?.getBoundingClientRect();
  const sides: Pick<Placement, 'side' | 'sideOffset'>[] = [
    { side: 'top', sideOffset: GAP },
    { side: 'bottom', sideOffset: GAP },
    { side: 'right', sideOffset: (column?.right ?? right) - right + GAP },
    { side: 'left', sideOffset: GAP },
  ];
  const alignments: Pick<Placement, 'align' | 'alignOffset'>[] = [
    { align: 'center' },
    { align: 'start' },
    { align: 'end' },
    // These two leave the term's own line free.
    { align: 'start', alignOffset: height },
    { align: 'end', alignOffset: height },
  ];
  return cross(sides, alignments, (side, alignment) => ({ ...side, ...alignment }));
}

/** Where the hint lands: Radix slides it along the term's side to keep it in the window. */
function boxOf(choice: Placement, term: DOMRect, { width, height }: DOMRect) {
  const { side, align, sideOffset, alignOffset = 0 } = choice;
  const shift = align === 'end' ? -alignOffset : alignOffset;
  const share = { start: 0, center: 0.5, end: 1 }[align];
  const slid = (at: number, most: number) =>
    Math.max(WINDOW_MARGIN, Math.min(at, most - WINDOW_MARGIN));
  const x = slid(term.x + shift + share * (term.width - width), innerWidth - width);
  const y = slid(term.y + shift + share * (term.height - height), innerHeight - height);
  const [left, top] = {
    top: [x, term.top - sideOffset - height],
    bottom: [x, term.bottom + sideOffset],
    right: [term.right + sideOffset, y],
    left: [term.left - sideOffset - width, y],
  }[side];
  return new DOMRect(left, top, width, height);
}

function sharedArea(a: DOMRect, b: DOMRect): number {
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return Math.max(width, 0) * Math.max(height, 0);
}

const isInWindow = ({ left, top, right, bottom }: DOMRect) =>
  Math.min(left, top, innerWidth - right, innerHeight - bottom) >= WINDOW_MARGIN - 0.5;

export function placeHint(term: Element, hint: Element): Placement {
  const page = term.closest('dialog') ?? document;
  const fields = Array.from(page.querySelectorAll('label, input, select, textarea'), (field) =>
    field.getBoundingClientRect(),
  );
  const [termBox, hintBox] = [term.getBoundingClientRect(), hint.getBoundingClientRect()];
  const boxFor = (choice: Placement) => boxOf(choice, termBox, hintBox);
  const possible = choicesFor(term).filter((choice) => isInWindow(boxFor(choice)));
  return least(possible, (choice) => sum(fields, (f) => sharedArea(f, boxFor(choice)))) ?? ABOVE;
}
