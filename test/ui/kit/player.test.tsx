import { act, fireEvent, render, screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { useState } from 'react';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Player } from '../../../src/ui/kit/Player';

function Played({ start = 0, count = 11 }) {
  const [step, setStep] = useState(start);
  return (
    <>
      <Player count={count} step={step} onStep={setStep} marks={[3, 7]} markName="backtrack" />
      <input aria-label="Name" />
    </>
  );
}

const position = () => screen.getByText(/^Step \d/).textContent;
const button = (name) => screen.getByRole('button', { name });

test.each([
  ['{ArrowRight}', 6],
  ['{ArrowLeft}', 4],
  ['{Home}{ArrowLeft}', 0],
  ['{End}{ArrowRight}', 10],
  ['{Shift>}{ArrowRight}{ArrowRight}', 7],
  ['{Shift>}{ArrowLeft}', 3],
])('the keys %s go from step 5 to %d', async (keys, step) => {
  render(<Played start={5} />);
  await userEvent.keyboard(keys);
  expect(position()).toBe(`Step ${step} of 10`);
});

test('leaves the keys to a field that is being typed in', async () => {
  render(<Played start={5} />);
  await userEvent.type(screen.getByLabelText('Name'), 'a b{ArrowLeft}{Home}');
  expect(position()).toBe('Step 5 of 10');
  expect(button('Play')).toBeDefined();
});

test('scrubs, and wraps round to the first mark', () => {
  render(<Played />);
  fireEvent.change(screen.getByRole('slider'), { target: { value: '8' } });
  expect(position()).toBe('Step 8 of 10');
  fireEvent.click(button('Next backtrack'));
  expect(position()).toBe('Step 3 of 10');
});

test('shows the last step for a link that holds a later one', () => {
  render(<Played start={999} />);
  expect(position()).toBe('Step 10 of 10');
  fireEvent.click(button('Previous step'));
  expect(position()).toBe('Step 9 of 10');
});

test('plays to the end and stops, then plays from the start', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  render(<Played start={8} />);
  fireEvent.click(button('Play'));
  for (let tick = 0; tick < 4; tick++) act(() => void vi.runOnlyPendingTimers());
  expect(position()).toBe('Step 10 of 10');
  fireEvent.click(button('Play'));
  act(() => void vi.runOnlyPendingTimers());
  fireEvent.click(button('Pause'));
  act(() => void vi.runOnlyPendingTimers());
  expect(position()).toBe('Step 1 of 10');
});
