import { EXCERPT_ID } from '../../../base/excerpt-page';
import { embeddedData } from '../../shell/standalone';
import { useWorkspace } from '../../shell/workspace';
import { openFiles } from './open-files';
import { shownScenario } from './publish';

/** Opens the excerpt that this page holds, unless the address is about something else. */
export function openEmbeddedExcerpt(): void {
  const address = embeddedData(EXCERPT_ID);
  const source = shownScenario()?.source;
  if (!address || useWorkspace.getState().view !== 'trace' || source?.type === 'text') return;
  // Unlike decodeURIComponent, it takes a stray %.
  const file = location.pathname.split('/').at(-1)!.replace(/[+&]/g, encodeURIComponent);
  const name = new URLSearchParams(`name=${file}`).get('name');
  const read = async () => [{ name: name || 'excerpt', blob: await (await fetch(address)).blob() }];
  openFiles(read());
}
