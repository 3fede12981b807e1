import { CircleHelp, Download, FolderOpen, Link, Redo2, Undo2 } from 'lucide-react';
import { useId, useState } from 'react';
import type { Kind } from '../../scenario/scenario';
import { Button, IconButton } from '../kit/Button';
import { download } from '../kit/download';
import { useKeys } from '../kit/use-keys';
import { copyText } from '../shell/clipboard';
import { showDone, showError } from '../shell/messages';
import { KINDS, VIEW_TITLES } from '../shell/view-titles';
import { placeOf, redo, showView, undo, useWorkspace } from '../shell/workspace';
import { pickFiles } from '../trace/opening/open-files';
import { sharingNote } from '../trace/session/source';
import { linkTo } from './address';
import styles from './App.module.css';
import { HelpDialog } from './HelpDialog';
import logo from './logo.svg';

/** Indenting a long script would take it past the size that a scenario may have. */
const MAX_INDENTED_BYTES = 1 << 20;

/** The views for users' own data. The others step through models of the kernel and of perf. */
const TOOLS: Kind[] = ['trace', 'stat'];

async function share(): Promise<void> {
  const place = placeOf(useWorkspace.getState());
  const note = place.scenario?.kind === 'trace' ? sharingNote(place.scenario.source) : '';
  if (await copyText(await linkTo(place), note)) showDone(`Link copied. ${note}`);
}

function saveScenario(): void {
  const { view, scenario } = placeOf(useWorkspace.getState());
  const indented = JSON.stringify(scenario, null, 2);
  const text = indented.length > MAX_INDENTED_BYTES ? JSON.stringify(scenario) : indented;
  download(`perfloupe-${view}.json`, new Blob([text, '\n']));
}

function History() {
  const canUndo = useWorkspace(({ view, sheets }) => Boolean(sheets[view]?.past.length));
  const canRedo = useWorkspace(({ view, sheets }) => Boolean(sheets[view]?.future.length));
  useKeys({ 'Mod+z': undo, 'Mod+Shift+z': redo, 'Mod+y': redo });
  return (
    <>
      <IconButton icon={Undo2} label="Undo" disabled={!canUndo} onClick={undo} />
      <IconButton icon={Redo2} label="Redo" disabled={!canRedo} onClick={redo} />
      <span className={styles.divider} />
    </>
  );
}

export function Header() {
  const view = useWorkspace((workspace) => workspace.view);
  const hasScenario = useWorkspace((workspace) => workspace.view in workspace.sheets);
  const [helpIsOpen, setHelpIsOpen] = useState(false);
  useKeys({ '?': () => setHelpIsOpen(true), 'Mod+o': () => pickFiles() });
  const modelsId = useId();
  const viewButton = (kind: Kind) => (
    <button
      key={kind}
      aria-current={kind === view ? 'page' : undefined}
      onClick={() => showView(kind)}
    >
      {VIEW_TITLES[kind]}
    </button>
  );
  return (
    <header className={styles.header}>
      <h1>
        <img src={logo} alt="" />
        perfloupe
      </h1>
      <nav aria-label="Views">
        {TOOLS.map(viewButton)}
        <div role="group" aria-labelledby={modelsId} className={styles.models}>
          <span id={modelsId}>Stepped models</span>
          {KINDS.filter((kind) => !TOOLS.includes(kind)).map(viewButton)}
        </div>
      </nav>
      {view !== 'trace' && <History />}
      <IconButton icon={FolderOpen} label="Open a trace or scenario" onClick={() => pickFiles()} />
      <IconButton
        icon={Download}
        label="Save the scenario as JSON"
        disabled={!hasScenario}
        onClick={saveScenario}
      />
      <Button icon={Link} variant="primary" onClick={() => void share().catch(showError)}>
        Share
      </Button>
      <IconButton icon={CircleHelp} label="Help and keys" onClick={() => setHelpIsOpen(true)} />
      {helpIsOpen && <HelpDialog onClose={() => setHelpIsOpen(false)} />}
    </header>
  );
}
