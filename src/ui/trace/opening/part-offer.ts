import { create } from 'zustand';
import type { LoadFilter } from '../../../trace/load-filter';

export interface PartOffer {
  name: string;
  /** Why the last try failed, or what the open trace lacks. */
  problem: string;
  /** What that try, or the open trace, kept. */
  filter?: LoadFilter;
  open: (filter: LoadFilter | undefined) => void;
}

/** The question of which part of a trace to load. It shows in every view, as the load does. */
export const usePartOffer = create<{ offer?: PartOffer }>(() => ({}));

export const withdrawPartOffer = () => usePartOffer.setState({ offer: undefined });
