import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import styles from './TabPanes.module.css';

interface TabPanesProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  tabs: readonly { value: Value; title: string; count?: string; content: ReactNode }[];
  /** At the far end of the row of tabs. */
  actions?: ReactNode;
}

/** Fills its parent. Only the chosen tab's content exists. */
export function TabPanes<Value extends string>({
  label,
  value,
  onChange,
  tabs,
  actions,
}: TabPanesProps<Value>) {
  return (
    <Tabs.Root
      className={styles.panes}
      value={value}
      onValueChange={(next) => onChange(next as Value)}
    >
      <div className={styles.row}>
        <Tabs.List aria-label={label}>
          {tabs.map((tab) => (
            <Tabs.Trigger key={tab.value} value={tab.value}>
              {tab.title} {tab.count && <span>{tab.count}</span>}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {actions}
      </div>
      {tabs.map((tab) => (
        <Tabs.Content key={tab.value} value={tab.value} className={styles.content}>
          {tab.content}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
