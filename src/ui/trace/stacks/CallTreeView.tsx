import { ChevronDown, ChevronRight } from 'lucide-react';
import type { CSSProperties, KeyboardEvent } from 'react';
import { formatValue } from '../../../base/table';
import { formatPercent } from '../../../base/units';
import { Cell, HeaderCell, TableFrame } from '../../kit/TableFrame';
import { useScope, useTabView, useTraceAnswer } from '../session/context';
import { FrameBar, FrameSwatch, KindLegend } from './FrameBar';
import { indexOfPath, pathTo, useSettingsWithout, useWeighing } from './settings';
import styles from './Stacks.module.css';

const TITLES = ['Total %', 'Total', 'Self', 'Function', 'File'];
const WIDTHS = ['5.5rem', '7rem', '7rem', 'minmax(20rem, 1fr)', '12rem'];
const INDENT_REM = 0.7;
const MAX_TOGGLED = 1000;

export function CallTreeView() {
  const [{ selected: selectedPath, toggled = [], isInverted, focus }, change] =
    useTabView('stacks');
  const { unit } = useWeighing();
  const { value, error } = useTraceAnswer('stacks', 'tree', [
    useSettingsWithout('selected', 'zoom'),
    useScope(),
  ]);
  const { rows = [], whole = 0 } = value ?? {};
  const selected = indexOfPath(rows, selectedPath);
  const select = (index: number) => change({ selected: pathTo(rows, index) });
  const toggle = (index: number) => {
    const path = pathTo(rows, index);
    const others = toggled.filter((other) => other.join('\n') !== path.join('\n'));
    change({
      toggled: others.length < toggled.length ? others : [...others, path].slice(-MAX_TOGGLED),
    });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (selected < 0 || (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight')) return;
    const { isOpen, parent } = rows[selected];
    const opens = event.key === 'ArrowRight';
    if (isOpen === !opens) toggle(selected);
    else if (opens ? isOpen : parent >= 0) select(opens ? selected + 1 : parent);
    event.preventDefault();
  };
  const figure = (weight: number) =>
    weight > 0 ? formatValue(unit === 'ns' ? 'duration' : 'count', weight) : '';
  const cells = (index: number) => {
    const { name, depth, total, self, isOpen, isFound } = rows[index];
    const Chevron = isOpen ? ChevronDown : ChevronRight;
    // Inverted, the roots are where the time was spent, and the rest are only their callers.
    const own = isInverted ? (depth === 1 && focus === undefined ? total : 0) : self;
    return (
      <>
        <Cell figure style={{ '--bar': formatPercent(total / whole) } as CSSProperties}>
          {formatPercent(total / whole)}
        </Cell>
        <Cell figure>{figure(total)}</Cell>
        <Cell figure>{figure(own)}</Cell>
        <Cell title={name.name}>
          <span
            className={styles.branch}
            style={{ marginLeft: `${INDENT_REM * (depth - 1)}rem` }}
            data-found={isFound}
          >
            <button
              tabIndex={-1}
              aria-label={isOpen ? 'Close' : 'Open'}
              disabled={isOpen === undefined}
              onClick={() => toggle(index)}
            >
              <Chevron aria-hidden />
            </button>
            <FrameSwatch name={name} />
            <bdi>{name.name}</bdi>
          </span>
        </Cell>
        <Cell title={name.module}>{name.module.slice(name.module.lastIndexOf('/') + 1)}</Cell>
      </>
    );
  };
  return (
    <>
      {/* oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- the grid inside has the focus */}
      <div className={styles.picture} onKeyDown={onKeyDown}>
        <TableFrame
          label="Call tree"
          widths={WIDTHS}
          header={TITLES.map((title, column) => (
            <HeaderCell key={title} figure={column < 3}>
              {title}
            </HeaderCell>
          ))}
          rowCount={rows.length}
          onSelect={select}
          empty={error ?? (value && 'No stacks in this scope.')}
          {...{ cells, selected }}
        />
      </div>
      <FrameBar frame={rows[selected]} whole={whole} isSelected>
        <span className={styles.file}>The arrow keys move, open and close.</span>
        <KindLegend />
      </FrameBar>
    </>
  );
}
