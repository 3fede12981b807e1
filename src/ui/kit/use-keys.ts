import { useEffectEvent, useLayoutEffect } from 'react';

const TYPING =
  'textarea, select, input:not([type=checkbox], [type=radio], [type=range]), [contenteditable], dialog';
const OWNS_SPACE =
  'button, summary, input:not([type=range]), [role=button], [role=checkbox], [role=row]';
const OWNS_ARROWS =
  'input[type=radio], input[type=range]:not([data-player]), [role=tab], [role=separator]';

function nameOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  const isSymbol = key.length === 1 && key.toLowerCase() === key.toUpperCase();
  const base = key.length === 1 ? key.toLowerCase() : key;
  return `${ctrlKey || metaKey ? 'Mod+' : ''}${shiftKey && !isSymbol ? 'Shift+' : ''}${base}`;
}

function isForTarget({ key, target }: KeyboardEvent): boolean {
  const within = (selector: string) =>
    target instanceof Element && target.closest(selector) !== null;
  if (within(TYPING)) return true;
  return key === ' ' ? within(OWNS_SPACE) : /^(Arrow|Home|End)/.test(key) && within(OWNS_ARROWS);
}

/** Page-wide shortcuts, named like `w`, `?`, `Shift+ArrowLeft` or `Mod+z`. A focused control comes first. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const act = actions[nameOf(event)];
    if (!act || event.defaultPrevented || event.altKey || isForTarget(event)) return;
    event.preventDefault();
    act();
  });
  // Before the view is painted, so that no key which is pressed on seeing it is lost.
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
