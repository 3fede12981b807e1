import { expose, transferHandlers, type TransferHandler } from 'comlink';
import { commandOf } from '../base/input-error';
import { call } from './areas';

// Of a thrown error, comlink sends only the name, the message and the stack.
const plain = transferHandlers.get('throw') as TransferHandler<
  { value: unknown },
  { value: object }
>;
const withCommand: typeof plain = {
  ...plain,
  serialize(thrown) {
    const [sent, transferred] = plain.serialize(thrown);
    const command = commandOf(thrown.value);
    return [command ? { ...sent, value: { ...sent.value, command } } : sent, transferred];
  },
};
transferHandlers.set('throw', withCommand);

expose(call);
