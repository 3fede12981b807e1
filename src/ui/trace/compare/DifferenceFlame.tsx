import { useMemo, useState } from 'react';
import { formatWeight } from '../../../base/units';
import type { Comparison } from '../../../engine/compare/changes';
import { SelectField } from '../../kit/fields';
import { useSize } from '../../kit/use-size';
import { useTabView, useTraceAnswer } from '../session/context';
import { FlameCanvas } from '../stacks/FlameCanvas';
import { nameInKey } from '../../../base/frame-names';
import { pathTo } from '../stacks/settings';
import { usePalette } from '../timeline/palette';
import styles from './Compare.module.css';
import { useSides } from './pairing';

const NO_ZOOM: string[] = [];

/** `growth` runs from -1, for what is gone, to 1, for what is new. Orange and blue stay apart for every eye. */
function colourOf(growth: number, isDark: boolean): string {
  const strength = Math.min(Math.abs(growth) * 1.5, 1);
  return `oklch(${((isDark ? 0.74 : 0.9) - (isDark ? 0.02 : 0.15) * strength).toFixed(3)} ${(0.14 * strength).toFixed(3)} ${growth > 0 ? 40 : 245})`;
}

export function DifferenceFlame({ weights }: Pick<Comparison, 'weights'>) {
  const [{ weight: chosen, zoom = NO_ZOOM }, change] = useTabView('compare');
  const { id, unit } = weights.find((each) => each.id === chosen) ?? weights[0];
  const size = useSize();
  const [, { width }] = size;
  const sides = useSides();
  const palette = usePalette();
  const flame = useTraceAnswer(
    'compare',
    'flame',
    width > 0 ? [...sides, id, zoom, width] : null,
  ).value;
  const [selection, setSelection] = useState({ flame, frame: -1 });
  const picture = useMemo(() => {
    const growths = flame?.frames.map(
      ({ weights: [before, after] }) => (after - before) / (after + before),
    );
    return (
      flame && {
        ...flame,
        colourOf: (frame: number, isDark: boolean) => colourOf(growths![frame], isDark),
      }
    );
  }, [flame]);
  const frames = flame?.frames ?? [];
  return (
    <div className={styles.flame}>
      <FlameCanvas
        {...{ picture, size }}
        label="Differential flame graph"
        selected={selection.flame === flame ? selection.frame : -1}
        onSelect={(frame) => setSelection({ flame, frame })}
        onZoom={(frame) => change({ zoom: pathTo(frames, frame).map(nameInKey) })}
        onReset={() => change({ zoom: undefined })}
      >
        {(shown) => {
          const frame = frames.at(shown < 0 ? (flame?.zoomedIndex ?? 0) : shown);
          return (
            <div className={styles.toolbar}>
              <SelectField
                label="Weight"
                options={weights.map(({ id: value, title }) => ({ value, label: title }))}
                value={id}
                onChange={(weight) => change({ weight, zoom: undefined })}
              />
              <strong className={styles.side}>
                <bdi>{frame?.name.name}</bdi>
              </strong>
              <span role="status">
                {frame &&
                  `from ${frame.weights.map((each) => formatWeight(each, unit)).join(' to ')}${flame?.isTimed ? ' a second' : ''}`}
              </span>
              <span className={styles.gap} />
              <small>Widths add both sides.</small>
              {[-1, 0, 1].map((growth) => (
                <small key={growth}>
                  <i
                    className={styles.swatch}
                    style={{ background: colourOf(growth, palette.isDark) }}
                  />
                  {['Less', 'The same', 'More'][growth + 1]}
                </small>
              ))}
            </div>
          );
        }}
      </FlameCanvas>
    </div>
  );
}
