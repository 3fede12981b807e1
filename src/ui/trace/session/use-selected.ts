import { useTraceAnswer, useTraceView } from './context';
import { selectedThreadOf } from './view-state';

function useSelectedInstant(): [thread: number, ns: number] | null {
  const thread = useTraceView(selectedThreadOf);
  const ns = useTraceView((view) => view.selection?.ns);
  return thread === undefined || ns === undefined ? null : [thread, ns];
}

/** Where the selection is on a thread's track. */
export function useSelectedSlice() {
  const instant = useSelectedInstant();
  const { value } = useTraceAnswer('trace', 'sliceDetails', instant);
  return instant ? value : undefined;
}

/** Where the selection is on any other track. */
export function useSelectedPoint() {
  const selection = useTraceView((view) =>
    selectedThreadOf(view) === undefined ? view.selection : null,
  );
  const ns = selection?.ns;
  const { value } = useTraceAnswer(
    'trace',
    'pointAt',
    selection && ns !== undefined ? [selection.track, ns, 0] : null,
  );
  return ns === undefined ? undefined : value;
}

export function useSelectedPath() {
  const span = useTraceView((view) => view.span);
  const showsPath = useTraceView((view) => view.showsPath) || span !== undefined;
  const instant = useSelectedInstant();
  const { value, pending } = useTraceAnswer(
    'trace',
    'pathOf',
    showsPath && instant ? [...instant, span] : null,
  );
  return showsPath && instant && !pending ? value : undefined;
}
