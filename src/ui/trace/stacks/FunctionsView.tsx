import { MAX_EXPORTED_ROWS, MAX_SHOWN_ROWS } from '../../../base/table';
import { formatCount, plural } from '../../../base/units';
import { Button } from '../../kit/Button';
import { SaveTable, TraceTable } from '../common/TraceTable';
import { useScope, useTabView, useTrace, useTraceAnswer } from '../session/context';
import { NO_PATHS, useSettingsWithout } from './settings';
import styles from './Stacks.module.css';

export function FunctionsView() {
  const { client } = useTrace();
  const [{ focus }, change] = useTabView('stacks');
  const settings = useSettingsWithout('focus', 'selected', 'zoom', 'toggled');
  const scope = useScope();
  const table = useTraceAnswer('stacks', 'functions', [settings, scope, MAX_SHOWN_ROWS]).value;
  if (!table) return null;
  const shown =
    table.total > table.rowCount ? `The hottest ${formatCount(table.rowCount)} of ` : '';
  return (
    <>
      <div className={styles.picture}>
        <TraceTable
          table={table}
          isSelected={(row) => table.keys[row] === focus}
          onSelect={(row) => change({ focus: table.keys[row], ...NO_PATHS })}
          empty="No function in this scope."
        />
      </div>
      <div className={styles.bar}>
        <span className={styles.file}>
          {shown + plural(table.total, 'function')}. Select one to see its callers and callees.
        </span>
        {[true, false].map((isInverted) => (
          <Button
            key={String(isInverted)}
            disabled={focus === undefined}
            onClick={() => change({ view: 'flame', isInverted })}
          >
            {isInverted ? 'Callers' : 'Callees'}
          </Button>
        ))}
        <SaveTable
          what="functions"
          load={() => client.call('stacks', 'functions', settings, scope, MAX_EXPORTED_ROWS)}
        />
      </div>
    </>
  );
}
