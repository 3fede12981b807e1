import { useId, useState, type ComponentProps, type KeyboardEvent, type ReactNode } from 'react';
import { formatCount } from '../../base/units';
import styles from './fields.module.css';
import { typedNumber } from './typed-number';

interface FieldProps<Value> {
  label: ReactNode;
  value: Value;
  onChange: (value: Value) => void;
  disabled?: boolean;
}

export interface Option<Value> {
  value: Value;
  label: string;
}

interface NumberProps extends FieldProps<number> {
  min: number;
  max: number;
  /** With a step below 1, fractions are accepted. */
  step?: number;
  unit?: string;
}

/** A paste brings a whole number, where a key brings one digit of it. */
const arrivesWhole = (event: Event) =>
  event instanceof InputEvent &&
  (event.inputType === 'insertFromPaste' || (event.data?.length ?? 0) > 1);

/**
 * Reports a number once it is complete: on Enter, on leaving the field, or when it is pasted. Text
 * that is no number in range stays as typed, with the reason, until Escape or a new `value`.
 */
export function NumberField({
  label,
  value,
  onChange,
  min,
  max,
  step = 1,
  unit,
  disabled,
}: NumberProps) {
  const [draft, setDraft] = useState<{ text: string; replaces: number }>();
  if (draft && draft.replaces !== value) setDraft(undefined);
  const allowsFractions = step < 1;
  const faultOf = (text: string) => {
    const number = typedNumber(text, allowsFractions);
    if (Number.isNaN(number) && text.includes(',')) return 'Write it without the comma';
    if (!(number >= min && number <= max)) return `From ${min} to ${formatCount(max)}`;
    return allowsFractions || Number.isInteger(number) ? undefined : 'Whole numbers only';
  };
  const fault = draft && faultOf(draft.text);
  const typed = draft && !fault ? typedNumber(draft.text, allowsFractions) : undefined;
  const commit = (number: number | undefined) => {
    if (number === undefined) return;
    setDraft(undefined);
    if (number !== value) onChange(number);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Enter') commit(typed);
    if (event.key === 'Escape') setDraft(undefined);
    const steps = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!steps) return;
    event.preventDefault();
    const stepped = Number(((typed ?? value) + steps * step).toPrecision(15));
    commit(Math.min(Math.max(stepped, min), max));
  };
  return (
    <label className={styles.row}>
      <span>{label}</span>
      <span className={styles.numberBox}>
        <input
          // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- type="number" swallows a decimal comma
          role="spinbutton"
          inputMode="decimal"
          autoComplete="off"
          className={styles.number}
          {...{ disabled, onKeyDown }}
          aria-valuemin={min}
          aria-valuemax={max}
          aria-valuenow={value}
          value={draft?.text ?? value}
          aria-invalid={fault !== undefined}
          onBlur={() => commit(typed)}
          onChange={({ target: { value: text }, nativeEvent }) => {
            setDraft({ text, replaces: value });
            if (arrivesWhole(nativeEvent) && !faultOf(text)) {
              commit(typedNumber(text, allowsFractions));
            }
          }}
        />
        {typed !== undefined && typed !== value && <kbd aria-hidden>Enter</kbd>}
      </span>
      {unit && <span className={styles.unit}>{unit}</span>}
      {fault && <small>{fault}</small>}
    </label>
  );
}

export function SelectField<Value extends string | number>(
  props: FieldProps<Value> & { options: readonly Option<Value>[] },
) {
  const { label, value, onChange, options, disabled } = props;
  const id = useId();
  return (
    <div className={styles.row}>
      <label htmlFor={id}>{label}</label>
      <select
        id={id}
        className={styles.select}
        value={value}
        disabled={disabled}
        onChange={({ target }) => onChange(options[target.selectedIndex].value)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Switch({ label, value, onChange, disabled }: FieldProps<boolean>) {
  return (
    <label className={styles.row}>
      <span>{label}</span>
      <input
        type="checkbox"
        role="switch"
        className={styles.switch}
        checked={value}
        aria-checked={value}
        disabled={disabled}
        onChange={({ target }) => onChange(target.checked)}
      />
    </label>
  );
}

/** One of a few choices, side by side. `label` is for screen readers. */
export function Segmented<Value extends string | number>(
  props: FieldProps<Value> & { label: string; options: readonly Option<Value>[] },
) {
  const name = useId();
  return (
    <div className={styles.segmented} role="radiogroup" aria-label={props.label}>
      {props.options.map(({ value, label }) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            checked={value === props.value}
            disabled={props.disabled}
            onChange={() => props.onChange(value)}
          />
          {label}
        </label>
      ))}
    </div>
  );
}

type TextProps<Tag extends 'input' | 'textarea'> = Omit<
  ComponentProps<Tag>,
  'onChange' | 'className'
> & {
  /** For screen readers. */
  label: string;
  onChange: (text: string) => void;
};

export function TextInput({ label, onChange, ...rest }: TextProps<'input'>) {
  return (
    <input
      className={styles.text}
      aria-label={label}
      spellCheck={false}
      autoComplete="off"
      onChange={({ target }) => onChange(target.value)}
      {...rest}
    />
  );
}

/** For commands, scripts and pasted output. */
export function TextArea({ label, onChange, ...rest }: TextProps<'textarea'>) {
  return (
    <textarea
      className={styles.area}
      aria-label={label}
      spellCheck={false}
      onChange={({ target }) => onChange(target.value)}
      {...rest}
    />
  );
}
