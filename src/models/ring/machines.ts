import type { Machine } from '../../scenario/ring';

export interface MachinePreset {
  name: string;
  machine: Required<Machine>;
}

export const DEFAULT_MACHINE: Required<Machine> = {
  cpuSpeed: 5200,
  minInterval: 20_800,
  maxInterval: 170_372_800,
  diagnosticBytes: 173,
};

/** Only machines for which all four figures are published. */
export const MACHINE_PRESETS: MachinePreset[] = [
  { name: '5.2 GHz (IBM manual)', machine: DEFAULT_MACHINE },
  {
    name: 'IBM z17',
    machine: {
      cpuSpeed: 5508,
      minInterval: 22_032,
      maxInterval: 180_464_112,
      diagnosticBytes: 171,
    },
  },
];
