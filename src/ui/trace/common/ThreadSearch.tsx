import type { Ref } from 'react';
import { TextInput } from '../../kit/fields';
import { useTrace, useTraceView } from '../session/context';

/** Sets the threads in scope. A tab that covers the timeline has one of its own. */
export function ThreadSearch(props: {
  label: string;
  placeholder: string;
  ref?: Ref<HTMLInputElement>;
}) {
  const { view } = useTrace();
  return (
    <TextInput
      {...props}
      type="search"
      title="Part of a thread's or process's name, a pattern such as worker-*, a tid or pid, or a cgroup's path. Separate several with commas. Every table and finding follows it."
      maxLength={1000}
      value={useTraceView(({ search }) => search)}
      onChange={view.searchFor}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
    />
  );
}
