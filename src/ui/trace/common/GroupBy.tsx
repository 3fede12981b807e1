import type { Grouping } from '../../../base/groupings';
import { SelectField, type Option } from '../../kit/fields';
import { useTrace } from '../session/context';

export function GroupBy({
  value,
  onChange,
}: {
  value: Grouping;
  onChange: (grouping: Grouping) => void;
}) {
  const { threads } = useTrace().info;
  const options: (Option<Grouping> | false)[] = [
    { value: 'thread', label: 'Thread' },
    { value: 'name', label: 'Name' },
    threads.some(({ pid }) => pid) && { value: 'process', label: 'Process' },
    threads.some(({ cgroup }) => cgroup) && { value: 'cgroup', label: 'Cgroup' },
  ];
  return (
    <SelectField
      label="Group by"
      options={options.filter((option) => option !== false)}
      {...{ value, onChange }}
    />
  );
}
