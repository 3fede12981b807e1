import { Download, X } from 'lucide-react';
import { Popover } from 'radix-ui';
import { CAUSE_LOOKS, causeOfKey } from '../../../base/causes';
import { nameInKey } from '../../../base/frame-names';
import type { StacksView } from '../../../scenario/stacks';
import { Button, IconButton } from '../../kit/Button';
import { download } from '../../kit/download';
import { Segmented, SelectField, Switch, TextInput } from '../../kit/fields';
import { Menu } from '../../kit/Menu';
import { showError } from '../../shell/messages';
import { ThreadSearch } from '../common/ThreadSearch';
import { useScope, useTabView, useTrace } from '../session/context';
import { NO_PATHS, useWeighing } from './settings';
import styles from './Stacks.module.css';

const VIEWS = [
  { value: 'flame', label: 'Flame' },
  { value: 'tree', label: 'Tree' },
  { value: 'functions', label: 'Functions' },
  { value: 'files', label: 'Symbols' },
] as const;

const EXPORTS = [
  { format: 'folded', label: 'Folded stacks', extension: 'folded' },
  { format: 'svg', label: 'Flame graph as SVG', extension: 'svg' },
  { format: 'pprof', label: 'pprof', extension: 'pb.gz' },
] as const;

type Flag = 'hidesKernel' | 'foldsRecursion' | 'mergesThreads' | 'showsWakers' | 'showsIdle';

function Options() {
  const [settings, change] = useTabView('stacks');
  const { hasWakers, hasOwnRoot, isOnCpu } = useWeighing();
  const flags: [Flag, string, isOffered: boolean][] = [
    ['hidesKernel', 'Hide kernel frames', true],
    ['foldsRecursion', 'Fold recursion', true],
    ['mergesThreads', 'Merge all threads', !hasOwnRoot],
    ['showsWakers', "Add each waker's stack", hasWakers === true],
    ['showsIdle', "Keep the idle tasks' samples", isOnCpu && !hasOwnRoot],
  ];
  const offered = flags.filter(([, , isOffered]) => isOffered);
  const chosen = offered.filter(([flag]) => settings[flag]).length;
  return (
    <Menu
      trigger={
        <Button aria-pressed={chosen > 0}>{chosen > 0 ? `Options (${chosen})` : 'Options'}</Button>
      }
    >
      {offered.map(([flag, label]) => (
        <Switch
          key={flag}
          label={label}
          value={settings[flag] ?? false}
          onChange={(next) => change({ [flag]: next, ...NO_PATHS })}
        />
      ))}
    </Menu>
  );
}

function Exports() {
  const { client } = useTrace();
  const [settings] = useTabView('stacks');
  const scope = useScope();
  return (
    <Menu trigger={<IconButton icon={Download} label="Export the stacks" />}>
      {EXPORTS.map(({ format, label, extension }) => (
        <Popover.Close key={format} asChild>
          <Button
            variant="quiet"
            onClick={() =>
              void client
                .call('stacks', 'exported', format, settings, scope)
                .then((blob) => download(`perfloupe-stacks.${extension}`, blob), showError)
            }
          >
            {label}
          </Button>
        </Popover.Close>
      ))}
    </Menu>
  );
}

export function StacksToolbar() {
  const { weighings } = useTrace().info;
  const [{ view = 'flame', isInverted = false, focus, cause, search = '' }, change] =
    useTabView('stacks');
  const { id, hasOwnRoot } = useWeighing();
  const reshape = (next: Partial<StacksView>) => change({ ...next, ...NO_PATHS });
  const directions = focus === undefined ? ['Top down', 'Inverted'] : ['Callees', 'Callers'];
  return (
    <div className={styles.toolbar}>
      <SelectField
        label="Weight"
        options={weighings.map(({ id: value, title }) => ({ value, label: title }))}
        value={id}
        onChange={(weight) => reshape({ weight, cause: undefined })}
      />
      <Segmented
        label="View"
        options={VIEWS}
        value={view}
        onChange={(next) => change({ view: next })}
      />
      {(view === 'flame' || view === 'tree') && (
        <Segmented
          label="Direction"
          options={directions.map((label, value) => ({ value, label }))}
          value={Number(isInverted)}
          onChange={(next) => reshape({ isInverted: next === 1 })}
        />
      )}
      {focus !== undefined && (
        <span className={styles.focus}>
          <Button
            icon={X}
            title="Show all stacks again"
            onClick={() => reshape({ focus: undefined })}
          >
            <bdi>{nameInKey(focus)}</bdi>
          </Button>
        </span>
      )}
      {cause && (
        <Button
          icon={X}
          title="Show all causes again"
          onClick={() => reshape({ cause: undefined })}
        >
          {CAUSE_LOOKS[causeOfKey(cause)].label}
        </Button>
      )}
      <span className={styles.gap} />
      {!hasOwnRoot && <ThreadSearch label="Threads in the stacks" placeholder="Threads" />}
      <TextInput
        type="search"
        label="Search functions"
        placeholder="Search functions"
        title="Part of a name. Separate alternatives with |."
        maxLength={1000}
        value={search}
        onChange={(next) => change({ search: next })}
      />
      <Options />
      <Exports />
    </div>
  );
}
