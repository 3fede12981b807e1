import { useSyncExternalStore } from 'react';

const NAME_HUES = 12;

export type Palette = ReturnType<typeof createPalette>;

/** A canvas cannot use CSS variables, so an element resolves them. */
function resolve(token: string): string {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.color = `var(--${token})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

function hashOf(name: string): number {
  let hash = 0;
  for (let at = 0; at < name.length; at++) hash = (31 * hash + name.charCodeAt(at)) >>> 0;
  return hash;
}

function createPalette(isDark: boolean) {
  const colours: Record<string, string> = {};
  // Paler than the states, so that a thread's colour on a CPU is not taken for one.
  const tints = Array.from(
    { length: NAME_HUES },
    (_, index) => `oklch(${isDark ? '0.72 0.065' : '0.84 0.07'} ${(index * 150) % 360})`,
  );
  return {
    isDark,
    /** Of a token of the theme, such as `accent`. */
    colour: (token: string) => (colours[token] ??= resolve(token)),
    tintOf: (name: string) => tints[hashOf(name) % NAME_HUES],
  };
}

let darkQuery: MediaQueryList | undefined;
const darkScheme = () => (darkQuery ??= matchMedia('(prefers-color-scheme: dark)'));
const palettes = new Map<boolean, Palette>();

function currentPalette(): Palette {
  const isDark = darkScheme().matches;
  if (!palettes.has(isDark)) palettes.set(isDark, createPalette(isDark));
  return palettes.get(isDark)!;
}

function onSchemeChange(listener: () => void) {
  const query = darkScheme();
  query.addEventListener('change', listener);
  return () => query.removeEventListener('change', listener);
}

export const usePalette = () => useSyncExternalStore(onSchemeChange, currentPalette);
