import type { DecoderInput } from '../../scenario/race';
import { SelectField, TextInput } from '../kit/fields';
import { Hint, Section } from '../kit/Workbench';
import { useEngine } from '../worker/use-engine';
import styles from './Decoder.module.css';

const FIRST_INPUT: DecoderInput = { value: '256', kernel: '5.10', tracer: 'ftrace' };

/** A release that stands for each stretch of kernels that behave alike. */
const KERNELS = [
  ['6.12', '5.18 and later'],
  ['5.10', '5.8 to 5.17'],
  ['5.4', '4.19.8 to 5.7'],
  ['4.18', '4.15 to 4.19.7'],
  ['4.14.102', '4.14.102 and later 4.14'],
  ['4.14.64', '4.14.64 to 4.14.101'],
  ['4.14', '4.14 to 4.14.63'],
  ['4.9', '4.8 to 4.13'],
  ['4.4', '4.4 to 4.7'],
  ['4.2', '4.2 and 4.3'],
  ['3.10', '3.9 to 4.1'],
  ['3.4', '3.2 to 3.8'],
  ['3.0', 'before 3.2'],
].map(([value, label]) => ({ value, label }));

const TRACERS = [
  { value: 'ftrace', label: 'ftrace or perf' },
  { value: 'lttng', label: 'LTTng' },
  { value: 'lttng-old', label: 'LTTng, old modules' },
] as const;

interface Props {
  input: DecoderInput | undefined;
  onChange: (input: DecoderInput) => void;
}

export function Decoder({ input = FIRST_INPUT, onChange }: Props) {
  const { value: decoded } = useEngine('race', 'decodeState', [input]);
  const change = (fields: Partial<DecoderInput>) => onChange({ ...input, ...fields });
  const isListed = KERNELS.some(({ value }) => value === input.kernel);
  const kernels = isListed ? KERNELS : [{ value: input.kernel, label: input.kernel }, ...KERNELS];
  const tools = [...new Set(decoded?.prints.map(({ tool }) => tool))];
  return (
    <Section title="Decode a prev_state">
      <div className={styles.value}>
        <TextInput
          label="prev_state value"
          list="prev-states"
          maxLength={100}
          value={input.value}
          onChange={(value) => change({ value })}
        />
        <datalist id="prev-states">
          {decoded?.table.map(({ value, letters }) => (
            <option key={value} value={value}>
              {letters}
            </option>
          ))}
        </datalist>
        <output>
          {decoded?.letters && <code>{decoded.letters}</code>} {decoded?.meaning}
        </output>
      </div>
      <SelectField
        label="Kernel"
        value={input.kernel}
        options={kernels}
        onChange={(kernel) => change({ kernel })}
      />
      <SelectField
        label="Tracer"
        value={input.tracer}
        options={TRACERS}
        onChange={(tracer) => change({ tracer })}
      />
      <table className={styles.prints} aria-label="What each tool prints">
        {tools.map((tool) => (
          <tbody key={tool}>
            <tr>
              <th colSpan={2} scope="rowgroup">
                {tool} prints
              </th>
            </tr>
            {decoded?.prints
              .filter((print) => print.tool === tool)
              .map(({ version, text, agrees }) => (
                <tr key={version} data-agrees={agrees}>
                  <td>{version}</td>
                  <td>
                    {!agrees && <small>shown as</small>} <code>{text}</code>
                  </td>
                </tr>
              ))}
          </tbody>
        ))}
      </table>
      {decoded?.notes.map((note) => (
        <Hint key={note}>{note}</Hint>
      ))}
    </Section>
  );
}
