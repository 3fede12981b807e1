import { create } from 'zustand';

export interface Loading {
  name: string;
  detail: string;
  /** Undefined while it is not known how far along it is. */
  share?: number;
  cancel: () => void;
}

/** The trace that is being loaded. It shows in every view, since a file may be dropped on any. */
export const useLoading = create<{ loading?: Loading }>(() => ({}));
