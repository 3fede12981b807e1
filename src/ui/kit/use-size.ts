import { useCallback, useState } from 'react';

/** An element's size in pixels, 0 until it is laid out: `const [ref, { width, height }] = useSize()`. */
export function useSize() {
  const [size, setSize] = useState({ width: 0, height: 0 });
  const ref = useCallback((element: Element | null) => {
    if (!element) return undefined;
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setSize({ width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) }),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, size] as const;
}

/** Pixels to the rem, which grows on large screens. Pictures scale by it. */
export const remPixels = () =>
  parseFloat(getComputedStyle(document.documentElement).fontSize) || 16;
