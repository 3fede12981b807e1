import { useTraceAnswer, useTraceView } from './context';

export function useSelectedSlice() {
  const selection = useTraceView((view) => view.selection);
  const ns = selection?.ns;
  const { value } = useTraceAnswer(
    'trace',
    'sliceDetails',
    selection && ns !== undefined ? [selection.thread, ns] : null,
  );
  return ns === undefined ? undefined : value;
}

export function useSelectedPath() {
  const selection = useTraceView((view) => (view.showsPath ? view.selection : null));
  const ns = selection?.ns;
  const { value, pending } = useTraceAnswer(
    'trace',
    'pathOf',
    selection && ns !== undefined ? [selection.thread, ns] : null,
  );
  return ns === undefined || pending ? undefined : value;
}
