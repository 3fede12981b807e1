import { useEffect, useEffectEvent } from 'react';
import { InputError } from '../../base/input-error';
import { decodeText } from '../../base/text';
import { formatCount } from '../../base/units';
import type { NamedBlob } from '../../engine/blob-host';
import { callEngine } from '../worker/model-engine';
import { KINDS } from './view-titles';
import { openScenario } from './workspace';

/** Larger files are never scenarios or text for a model, so they are not read on this thread. */
const MAX_TEXT_BYTES = 16 << 20;
const MAX_FILES = 10_000;
/** Other JSON, such as a Chrome trace or a vendor's events, may have a "kind" of its own. */
const SCENARIO_MARK = new RegExp(
  String.raw`"kind"\s*:\s*"(${KINDS.join('|')})"|^\s*\{\s*"version"\s*:\s*\d+\s*,\s*"kind"`,
);

/** Returns whether the text was for this view. A refusal that it throws is shown. */
type TextHandler = (text: string, name: string) => boolean | Promise<boolean>;
let viewHandler: TextHandler | undefined;

/** Offers a view the text files that are dropped while it shows. What it declines is opened as a trace. */
export function useDroppedText(handler: TextHandler): void {
  const handle = useEffectEvent(handler);
  useEffect(() => {
    viewHandler = (text, name) => handle(text, name);
    return () => (viewHandler = undefined);
  }, []);
}

/** Returns whether the file was a scenario, or text that the current view took. */
export async function openAsText({ name, blob }: NamedBlob): Promise<boolean> {
  if (blob.size > MAX_TEXT_BYTES) return false;
  const read = async (part: Blob) => decodeText(new Uint8Array(await part.arrayBuffer()));
  const head = await read(blob.slice(0, 4096));
  const isJson = /^\s*[{[]/.test(head);
  if (head.includes('\0') || !(viewHandler || isJson)) return false;
  const text = await read(blob);
  if (isJson && SCENARIO_MARK.test(text)) {
    openScenario(await callEngine('links', 'parseScenarioFile', text));
    return true;
  }
  return (await viewHandler?.(text, name)) ?? false;
}

/** Shows the browser's file dialog. Resolves to no files if that is dismissed. */
export function chooseFiles(folder: boolean): Promise<NamedBlob[]> {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    webkitdirectory: folder,
  });
  const named = (blob: File) => ({ name: blob.webkitRelativePath || blob.name, blob });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve(Array.from(input.files ?? [], named));
    input.click();
  });
}

async function collect(entry: FileSystemEntry, files: NamedBlob[]): Promise<void> {
  if (files.length === MAX_FILES) {
    throw new InputError(
      `That folder has more than ${formatCount(MAX_FILES)} files. Drop the trace itself.`,
    );
  }
  if (entry.isFile) {
    const blob = await new Promise<File>((done, fail) =>
      (entry as FileSystemFileEntry).file(done, fail),
    );
    files.push({ name: entry.fullPath.slice(1), blob });
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A folder comes in batches, and an empty one ends it.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((done, fail) =>
      reader.readEntries(done, fail),
    );
    if (batch.length === 0) return;
    for (const child of batch) await collect(child, files);
  }
}

export async function droppedFiles(transfer: DataTransfer): Promise<NamedBlob[]> {
  // The transfer is emptied once the drop event returns, so all is taken from it first.
  const items = Array.from(
    transfer.items,
    (item) => [item.webkitGetAsEntry(), item.getAsFile()] as const,
  );
  const files: NamedBlob[] = [];
  for (const [entry, blob] of items) {
    if (entry?.isDirectory) await collect(entry, files);
    else if (blob) files.push({ name: blob.name, blob });
  }
  if (files.length === 0) throw new InputError('That folder is empty.');
  return files;
}
