import { TraceSink, type SinkOptions } from '../../trace/sink';
import type { Step } from './plan';

/** Lets a reader write each piece as if it were the only one. */
export class JoinedSink extends TraceSink {
  private step = 0;
  private doneBytes = 0;
  private readonly totalBytes: number;

  constructor(
    private readonly steps: readonly Step[],
    options: SinkOptions,
  ) {
    super(options);
    this.totalBytes = steps.reduce((sum, { file }) => sum + file.source.size, 0);
  }

  /** Returns the format that the first piece has. */
  async readAll(read: (step: Step) => Promise<string>): Promise<string> {
    const formats: string[] = [];
    for (const [index, step] of this.steps.entries()) {
      this.step = index;
      for (const cpu of step.gapCpus) this.loss(cpu, null, 'unread');
      if (step.file.source.size > 0) formats.push(await read(step));
      this.doneBytes += step.file.source.size;
    }
    return formats[0];
  }

  override progress(share: number): void {
    const bytes = this.doneBytes + share * this.steps[this.step].file.source.size;
    super.progress(Math.min(bytes / this.totalBytes, 1));
  }
}
