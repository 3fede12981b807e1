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
      title="Part of a thread's or process's name, a pattern such as worker-*, or a tid or pid. Separate several with commas. Every table and finding follows it."
      maxLength={1000}
      value={useTraceView(({ search }) => search)}
      onChange={(search) => view.set({ search })}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
    />
  );
}
