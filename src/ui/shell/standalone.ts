/** The single file and an excerpt's HTML form hold their data in elements that are never run. */
import { EXCERPT_ID, VIEWER_FILE } from '../../base/excerpt-page';

export const IS_SINGLE_FILE = import.meta.env.MODE === 'single';

/** As a `data:` address. */
export function embeddedData(id: string): string | undefined {
  const base64 = document.getElementById(id)?.textContent;
  return base64 ? `data:application/octet-stream;base64,${base64}` : undefined;
}

/** Taken before anything is drawn. */
const pristine = IS_SINGLE_FILE && (document.documentElement.cloneNode(true) as HTMLElement);

/** The single-file app, with no samples and no excerpt. */
export async function viewerHtml(): Promise<string> {
  if (!pristine) return (await fetch(VIEWER_FILE)).text();
  for (const data of pristine.querySelectorAll(`#${EXCERPT_ID}, [id^="sample-"]`)) data.remove();
  return `<!doctype html>\n${pristine.outerHTML}`;
}
