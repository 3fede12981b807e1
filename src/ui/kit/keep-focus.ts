const isUsable = (element: Element) => element.isConnected && !element.matches(':disabled');

/**
 * A ref for the page's root. When the focused control is removed or disabled, browsers drop focus on
 * the body, and a screen reader starts again from the top. This moves it to the nearest container
 * that is left, not to a neighbouring control, which a second Enter would set off.
 */
export function keepFocus(root: HTMLElement | null): (() => void) | undefined {
  if (!root) return undefined;
  /** The ancestors of the focused element, which no longer knows them once it is removed. */
  let path: HTMLElement[] = [];
  let focused: Element | undefined;
  const remember = (event: FocusEvent) => {
    const [target, ...ancestors] = event.composedPath();
    focused = target as Element;
    path = ancestors
      .filter((node) => node instanceof HTMLElement)
      .filter((node) => root.contains(node));
  };
  const observer = new MutationObserver(() => {
    const { activeElement, body } = document;
    if (!focused || isUsable(focused)) return;
    if (activeElement !== body && activeElement !== focused) return;
    for (const container of path.filter(isUsable)) {
      if (container.tabIndex < 0) {
        container.tabIndex = -1;
        container.dataset.holdsFocus = '';
      }
      container.focus({ preventScroll: true });
      if (document.activeElement === container) return;
    }
  });
  root.addEventListener('focusin', remember);
  observer.observe(root, { subtree: true, childList: true, attributeFilter: ['disabled'] });
  return () => {
    root.removeEventListener('focusin', remember);
    observer.disconnect();
  };
}
