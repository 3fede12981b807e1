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
  expect([input.value, onChange.mock.calls]).toEqual([text, []]);
  fireEvent.keyDown(input, { key: 'Escape' });
  expect([input.value, input.getAttribute('aria-invalid')]).toEqual(['8', 'false']);
});

test.each([
  ['12', []],
  ['12{Enter}', [[12]]],
  ['12{Tab}', [[12]]],
  ['12{ArrowUp}', [[13]]],
  ['12{Escape}{Tab}', []],
  ['120{Enter}{Tab}', []],
])('typing %s into a number field reports %j', async (keys, calls) => {
  const onChange = vi.fn<(value: unknown) => void>();
  render(<NumberField label="Counters" value={6} min={0} max={16} onChange={onChange} />);
  await userEvent.clear(screen.getByRole('spinbutton'));
  await userEvent.keyboard(keys);
  expect(onChange.mock.calls).toEqual(calls);
});

test('a pasted number is complete, and a new value replaces a draft', async () => {
  const onChange = vi.fn<(value: unknown) => void>();
  const field = (value) => <NumberField label="N" min={0} max={16} {...{ value, onChange }} />;
  const { rerender } = render(field(6));
  await userEvent.clear(screen.getByRole('spinbutton'));
  await userEvent.paste('9');
  await userEvent.keyboard('x');
  rerender(field(7));
  expect([screen.getByRole('spinbutton').value, onChange.mock.calls]).toEqual(['7', [[9]]]);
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
