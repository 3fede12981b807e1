import { create } from 'zustand';
import { commandOf, messageOf } from '../../base/input-error';

const CONFIRMATION_MS = 4000;

interface Message {
  tone: 'error' | 'done';
  text: string;
  /** Follows the text, ready to copy. */
  command?: string;
}

export const useMessage = create<{ message?: Message }>(() => ({}));

export const dismissMessage = () => useMessage.setState({ message: undefined });

/** Stays until it is dismissed or replaced. */
export function showError(error: unknown): void {
  const command = commandOf(error);
  const text = command ? messageOf(error).slice(0, -command.length) : messageOf(error);
  useMessage.setState({ message: { tone: 'error', text, command } });
}

export function showDone(text: string): void {
  const message: Message = { tone: 'done', text };
  useMessage.setState({ message });
  setTimeout(() => useMessage.getState().message === message && dismissMessage(), CONFIRMATION_MS);
}
