import { create } from 'zustand';
import { messageOf } from '../../base/input-error';

const CONFIRMATION_MS = 4000;

interface Message {
  tone: 'error' | 'done';
  text: string;
}

export const useMessage = create<{ message?: Message }>(() => ({}));

export const dismissMessage = () => useMessage.setState({ message: undefined });

/** Stays until it is dismissed or replaced. */
export function showError(error: unknown): void {
  useMessage.setState({ message: { tone: 'error', text: messageOf(error) } });
}

export function showDone(text: string): void {
  const message: Message = { tone: 'done', text };
  useMessage.setState({ message });
  setTimeout(() => useMessage.getState().message === message && dismissMessage(), CONFIRMATION_MS);
}
