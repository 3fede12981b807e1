import type { PointerEvent as ReactPointerEvent } from 'react';

/** A press that moves less than this is a click. */
const CLICK_SLACK_PIXELS = 3;

export interface Drag {
  /** Both are shares of the element's width: where the press began, and where the pointer is. */
  move: (start: number, now: number) => void;
  click?: (at: number) => void;
}

export function shareAcross(element: Element, clientX: number): number {
  const { left, width } = element.getBoundingClientRect();
  return (clientX - left) / width;
}

/** Follows a press until its release, wherever the pointer goes. */
export function followDrag(press: ReactPointerEvent<HTMLElement>, { move, click }: Drag): void {
  if (press.button !== 0) return;
  const element: HTMLElement = press.currentTarget;
  const start = shareAcross(element, press.clientX);
  const listening = new AbortController();
  const { signal } = listening;
  let hasMoved = false;
  element.setPointerCapture(press.pointerId);
  element.addEventListener(
    'pointermove',
    ({ clientX }) => {
      hasMoved ||= Math.abs(clientX - press.clientX) > CLICK_SLACK_PIXELS;
      if (hasMoved) move(start, shareAcross(element, clientX));
    },
    { signal },
  );
  element.addEventListener('pointerup', () => hasMoved || click?.(start), { signal });
  element.addEventListener('lostpointercapture', () => listening.abort(), { signal });
}

export const nsAt = ({ fromNs, toNs }: { fromNs: number; toNs: number }, share: number) =>
  fromNs + share * (toNs - fromNs);
