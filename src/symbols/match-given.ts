/** Which of the files that a user gave are the wanted one. A name is never guessed: a file must fit. */
import type { GivenFile } from './given-files';
import { pidOfJitMap } from './jit-map';
import type { SymbolFile } from './symbol-list';
import { isSameBuild, type WantedFile } from './wanted';

/** The largest pages that Linux maps code in, and the usual ones. */
const [MAX_PAGE_BYTES, PAGE_BYTES] = [1 << 16, 4096];

const baseName = (path: string) => path.slice(path.lastIndexOf('/') + 1);

/** Whether the mapping could be of this file's code, where no build id tells. */
const hasShapeOf = ({ mapped }: WantedFile, file: SymbolFile | undefined) =>
  mapped &&
  file?.segments.some(
    ({ offset = mapped.offset, size }) =>
      Math.abs(offset - mapped.offset) < MAX_PAGE_BYTES &&
      Math.abs(size - mapped.size) < 2 * PAGE_BYTES,
  );

export const mayBeKernel = ({ kind, buildId, path }: GivenFile, recordedId: string | undefined) =>
  kind === 'kallsyms' ||
  (kind === 'elf' && (isSameBuild(buildId, recordedId) || /vmlinux[^/]*$/.test(path)));

export interface Match {
  files: GivenFile[];
  isByName?: boolean;
  /** Why a file of that name does not fit. */
  refusal?: string;
}

export function matchGiven(given: readonly GivenFile[], wanted: WantedFile): Match {
  const { path, buildId } = wanted;
  const pid = pidOfJitMap(path);
  if (pid !== undefined)
    return { files: given.filter(({ kind, name }) => kind === 'map' && pidOfJitMap(name) === pid) };
  const binaries = given.filter(({ kind }) => kind === 'elf');
  const sameBuild = (id: string | undefined) =>
    binaries.filter((file) => isSameBuild(file.buildId, id));
  const namesakes = binaries.filter(
    (file) => baseName(file.path) === baseName(path) && !file.isDamaged,
  );
  if (buildId !== undefined) {
    const refusal =
      namesakes.length > 0
        ? `${namesakes[0].path} was not used: it is another build than the ${path} that was recorded, whose build id is ${buildId}.`
        : undefined;
    return { files: sameBuild(buildId), refusal };
  }
  const atPath = namesakes.filter((file) => file.path.endsWith(path));
  const shaped = (atPath.length > 0 ? atPath : namesakes).filter((file) =>
    hasShapeOf(wanted, file.read(wanted)),
  );
  if (new Set(shaped.map((file) => file.buildId ?? file)).size === 1)
    return { files: [...new Set([shaped[0], ...sameBuild(shaped[0].buildId)])], isByName: true };
  const why =
    shaped.length > 1
      ? 'several files that were given could be it'
      : 'the code in the file of that name has another size';
  return {
    files: [],
    refusal:
      namesakes.length > 0
        ? `${path} has no build id in the recording, and stays unnamed: ${why}.`
        : undefined,
  };
}

export const contentsOf = ({ files, isByName }: Match, wanted: WantedFile): SymbolFile[] =>
  files
    .flatMap((file) => file.read(wanted) ?? [])
    .map((file) => ({ ...file, isMatchedByName: isByName }));
