import { fireEvent, render, screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { expect, test, vi } from 'vitest';
import { NumberField, Segmented, SelectField, Switch } from '../../../src/ui/kit/fields';

const options = [4, 8].map((value) => ({ value, label: `${value} counters` }));

test.each([
  ['', 'From 2 to 64'],
  ['1', 'From 2 to 64'],
  ['65', 'From 2 to 64'],
  ['2.5', 'Whole numbers only'],
])('a number field keeps %j to itself and says why', (text, reason) => {
  const onChange = vi.fn<(value: unknown) => void>();
  render(<NumberField label="Blocks" value={8} min={2} max={64} onChange={onChange} />);
  const input = screen.getByRole('spinbutton');
  fireEvent.change(input, { target: { value: text } });
  expect(onChange).not.toHaveBeenCalled();
  expect(screen.getByText(reason)).toBeDefined();
  fireEvent.blur(input);
  expect([input.value, input.getAttribute('aria-invalid')]).toEqual(['8', 'false']);
});

test('a number can be typed through values that are out of range', async () => {
  const onChange = vi.fn<(value: unknown) => void>();
  render(<NumberField label="Blocks" value={20} min={10} max={64} onChange={onChange} />);
  await userEvent.clear(screen.getByRole('spinbutton'));
  await userEvent.keyboard('32');
  expect(onChange.mock.calls).toEqual([[32]]);
});

test('choices report their values with their types', async () => {
  const onChange = vi.fn<(value: unknown) => void>();
  render(
    <>
      <SelectField label="Many" value={4} options={options} onChange={onChange} />
      <Segmented label="Few" value={4} options={options} onChange={onChange} />
      <Switch label="SMT" value onChange={onChange} />
    </>,
  );
  await userEvent.selectOptions(screen.getByLabelText('Many'), '8 counters');
  await userEvent.click(screen.getByRole('radio', { name: '8 counters' }));
  await userEvent.click(screen.getByRole('switch', { name: 'SMT' }));
  expect(onChange.mock.calls).toEqual([[8], [8], [false]]);
});
