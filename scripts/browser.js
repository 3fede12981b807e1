import which from 'which';

const BROWSER_NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chromium-headless-shell',
];

/** The browser named by PERFLOUPE_BROWSER, else the first on PATH. */
export function findBrowser() {
  const found = BROWSER_NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  return process.env.PERFLOUPE_BROWSER ?? found ?? undefined;
}

export const findFirefox = () =>
  ['firefox', 'firefox-esr'].map((name) => which.sync(name, { nothrow: true })).find(Boolean) ??
  undefined;

/** With no path, Playwright starts the Chromium that it downloaded itself. */
export function launchOptions() {
  return {
    executablePath: findBrowser(),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      // With no GPU, Chromium would emulate one, which is far slower than drawing in software.
      '--disable-gpu',
      '--no-first-run',
      // The address bar's popup is a page of its own, which takes a second of CPU for each new window.
      // This flag replaces Playwright's, so the last two are from its list.
      '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,MediaRouter',
    ],
  };
}
