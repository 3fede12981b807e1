import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type CSSProperties, type KeyboardEvent, type ReactNode } from 'react';
import styles from './Table.module.css';
import { remPixels } from './use-size';

const ROW_REM = 1.5;

interface TableFrameProps {
  label: string;
  /** Each column's track in the grid: `6rem`, `minmax(8rem, 1fr)`. */
  widths: readonly string[];
  /** Elements with the role `columnheader`. */
  header: ReactNode;
  rowCount: number;
  /** Elements with the role `gridcell`. */
  cells: (index: number) => ReactNode;
  /** It is scrolled into view when it changes. */
  selected?: number;
  /** Names the order of the rows. A new order is shown from its top, wherever the selected row went. */
  order?: string;
  onSelect?: (index: number) => void;
  onVisibleRows?: (first: number, last: number) => void;
  empty?: ReactNode;
}

/** Draws only the rows in view, and moves the selection with the arrow keys. */
export function TableFrame(props: TableFrameProps) {
  const { label, widths, header, rowCount, cells, selected = -1, onSelect, onVisibleRows } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const rowPixels = Math.round(ROW_REM * remPixels());
  // oxlint-disable-next-line react/incompatible-library -- nothing here is memoised by a compiler
  const virtualizer = useVirtualizer({
    count: rowCount,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowPixels,
    // The header is one row high, and stays in view.
    scrollMargin: rowPixels,
    scrollPaddingStart: rowPixels,
    scrollPaddingEnd: rowPixels,
    overscan: 3,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();
  const first = items[0]?.index ?? 0;
  const last = items.at(-1)?.index ?? 0;
  useEffect(() => onVisibleRows?.(first, last), [onVisibleRows, first, last]);
  const { order } = props;
  const shownOrder = useRef(order);
  useEffect(() => {
    if (order !== shownOrder.current) virtualizer.scrollToOffset(0);
    else if (selected >= 0) virtualizer.scrollToIndex(selected);
    shownOrder.current = order;
  }, [virtualizer, selected, order]);

  const onKeyDown = (event: KeyboardEvent) => {
    const moves: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -10,
      PageDown: 10,
      Enter: 0,
    };
    if (
      !onSelect ||
      rowCount === 0 ||
      !(event.key in moves) ||
      event.target !== event.currentTarget
    )
      return;
    event.preventDefault();
    onSelect(
      Math.min(Math.max(selected < 0 ? first : selected + moves[event.key], 0), rowCount - 1),
    );
  };
  const rowStyle = { gridTemplateColumns: widths.join(' '), height: rowPixels };
  return (
    <div className={styles.frame}>
      <div
        ref={scroller}
        className={styles.table}
        role="grid"
        aria-label={label}
        aria-rowcount={rowCount + 1}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div className={styles.header} role="row" style={rowStyle}>
          {header}
        </div>
        <div
          role="presentation"
          style={{ height: rowCount * rowPixels, paddingTop: first * rowPixels }}
        >
          {items.map(({ index }) => (
            // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the grid takes the keys
            <div
              key={index}
              className={styles.row}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={onSelect && index === selected}
              style={rowStyle}
              onClick={() => onSelect?.(index)}
            >
              {cells(index)}
            </div>
          ))}
        </div>
      </div>
      {rowCount === 0 && <p className={styles.empty}>{props.empty}</p>}
    </div>
  );
}

export function Cell({
  figure,
  title,
  style,
  children,
}: {
  figure?: boolean;
  title?: string;
  style?: CSSProperties;
  children: ReactNode;
}) {
  return (
    <div className={styles.cell} role="gridcell" data-figure={figure} title={title} style={style}>
      {children}
    </div>
  );
}

export function HeaderCell(props: {
  figure?: boolean;
  sort?: 'ascending' | 'descending';
  children: ReactNode;
}) {
  return (
    <div
      className={styles.cell}
      role="columnheader"
      data-figure={props.figure}
      aria-sort={props.sort}
    >
      {props.children}
    </div>
  );
}
