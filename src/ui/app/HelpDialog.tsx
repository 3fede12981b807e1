import { Dialog } from '../kit/Dialog';
import styles from './App.module.css';

const KEYS: Record<string, [keys: string[], does: string][]> = {
  Timeline: [
    [['W', 'S'], 'Zoom in and out (or Ctrl and the wheel)'],
    [['A', 'D'], 'Pan (or drag, or Shift and the wheel)'],
    [['F'], 'Fit the selection, or the whole trace'],
    [[',', '.'], 'Previous and next slice'],
    [['↑', '↓'], 'The track above or below'],
    [['0'], 'Show the whole trace'],
    [['M'], 'Make the slice, or else the viewport, the range'],
    [['C'], 'Collapse the selected process, or else the CPUs'],
    [['Shift', 'drag'], 'Select a range (or drag on the ruler)'],
    [['P'], 'Pin the selected thread'],
    [['/'], 'Search threads'],
    [['Esc'], 'Clear the selection, then the range'],
  ],
  Player: [
    [['←', '→'], 'One step back or forward'],
    [['Shift', '←', '→'], 'The previous or next mark'],
    [['Space'], 'Play or pause'],
    [['Home', 'End'], 'First or last step'],
    [['A', 'B'], 'In Races, move that actor'],
  ],
  Everywhere: [
    [['Ctrl', 'O'], 'Open a trace or scenario'],
    [['Ctrl', 'Z'], 'Undo an edit; with Shift, redo'],
    [['Enter'], 'Apply a typed number; Esc takes it back'],
    [['?'], 'This help'],
  ],
};

export function HelpDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Help and keys" onClose={onClose}>
      <p>
        Drop a trace or a saved scenario anywhere. Nothing leaves this browser: Share puts the
        scenario after the # of a link, which no server sees. Words with a dotted line explain
        themselves when you point at them or focus them.
      </p>
      <div className={styles.keys}>
        {Object.entries(KEYS).map(([area, rows]) => (
          <section key={area}>
            <h3>{area}</h3>
            <dl>
              {rows.map(([keys, does]) => (
                <div key={does}>
                  <dt>
                    {keys.map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </dt>
                  <dd>{does}</dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
