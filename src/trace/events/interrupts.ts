import { declareEvent } from '../event-kind';

const VECTORS = 'local_timer|reschedule|call_function(_single)?|irq_work|x86_platform_ipi|ipi';
const hardInterrupts = (edge: string) => RegExp(`(x86_irq_vectors_)?(${VECTORS})_${edge}`);

export const IRQ_ENTRY = declareEvent({
  name: 'irq_handler_entry',
  aliases: hardInterrupts('entry'),
  fields: { irq: ['int', 'irq'], handler: ['string', 'name', 'reason'] },
  forms: (name) =>
    name === 'ipi_entry'
      ? ['({reason:text})', 'reason={reason:text}', '']
      : ['irq={irq} name={name:text}', ''],
});
export const IRQ_EXIT = declareEvent({ name: 'irq_handler_exit', aliases: hardInterrupts('exit') });

export const SOFT_IRQ_ENTRY = declareEvent({
  name: 'softirq_entry',
  aliases: /irq_softirq_entry/,
  fields: { vector: ['int', 'vec'] },
  forms: ['vec={vec}'],
});
export const SOFT_IRQ_EXIT = declareEvent({ name: 'softirq_exit', aliases: /irq_softirq_exit/ });
