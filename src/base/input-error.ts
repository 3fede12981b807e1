/** A refusal of what the user gave us. The message names the cause and, where there is one, the cure. */
export class InputError extends Error {
  override name = 'InputError';
  /** A command that cures it. The message ends with it, and the page offers it to copy. */
  readonly command: string | undefined;

  constructor(message: string, options?: ErrorOptions & { command?: string }) {
    super(message, options);
    this.command = options?.command;
  }
}

/** Goes by name, since an error that crossed a worker boundary has lost its class. */
export function isInputError(error: unknown): error is InputError {
  return error instanceof Error && ['InputError', 'TooLargeError'].includes(error.name);
}

export function commandOf(error: unknown): string | undefined {
  return isInputError(error) ? error.command : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
