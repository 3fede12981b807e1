import { useSyncExternalStore } from 'react';
import { STATE_KEYS } from '../../../base/thread-state';

const TOKENS = [
  'surface',
  'backdrop',
  'line',
  'line-strong',
  'text',
  'text-muted',
  'accent',
  'bad',
  'warn',
  'state-lock',
  'on-series',
] as const;
const THREAD_HUES = 12;

export type Palette = ReturnType<typeof readPalette>;

/** A canvas cannot use CSS variables, so an element resolves them. */
function readPalette(isDark: boolean) {
  const probe = document.body.appendChild(document.createElement('span'));
  const resolve = (token: string) => {
    probe.style.color = `var(--${token})`;
    return getComputedStyle(probe).color;
  };
  const tokens = Object.fromEntries(TOKENS.map((token) => [token, resolve(token)]));
  const states = STATE_KEYS.map((key) => resolve(`state-${key}`));
  probe.remove();
  // Paler than the states, so that a thread's colour on a CPU is not taken for one.
  const tint = (hue: number) => (isDark ? `oklch(0.72 0.065 ${hue})` : `oklch(0.84 0.07 ${hue})`);
  return {
    ...(tokens as Record<(typeof TOKENS)[number], string>),
    states,
    threads: Array.from({ length: THREAD_HUES }, (_, index) => tint((index * 150) % 360)),
    busy: isDark ? 'oklch(0.58 0.05 270)' : 'oklch(0.68 0.055 270)',
  };
}

let darkQuery: MediaQueryList | undefined;
const darkScheme = () => (darkQuery ??= matchMedia('(prefers-color-scheme: dark)'));
const palettes = new Map<boolean, Palette>();

function currentPalette(): Palette {
  const isDark = darkScheme().matches;
  if (!palettes.has(isDark)) palettes.set(isDark, readPalette(isDark));
  return palettes.get(isDark)!;
}

function onSchemeChange(listener: () => void) {
  const query = darkScheme();
  query.addEventListener('change', listener);
  return () => query.removeEventListener('change', listener);
}

export const usePalette = () => useSyncExternalStore(onSchemeChange, currentPalette);
