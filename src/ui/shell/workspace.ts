import { useCallback, useEffect } from 'react';
import { create } from 'zustand';
import type { Place } from '../../scenario/link';
import type { Kind, Scenario, ScenarioOf } from '../../scenario/scenario';

const UNDO_DEPTH = 200;

interface Version {
  scenario: Scenario;
  step: number;
}

/** What one view has open. It is kept while other views show. */
export interface Sheet extends Version {
  past: Version[];
  future: Version[];
  /** The `merge` key of the last edit. */
  merging?: string;
}

interface Workspace {
  view: Kind;
  sheets: Partial<Record<Kind, Sheet>>;
  /** Counts the moves that Back should undo. */
  visits: number;
}

export const useWorkspace = create<Workspace>(() => ({ view: 'trace', sheets: {}, visits: 0 }));

const sheetOf = (kind: Kind) => useWorkspace.getState().sheets[kind];

function withSheet(sheet: Sheet): Pick<Workspace, 'sheets'> {
  return { sheets: { ...useWorkspace.getState().sheets, [sheet.scenario.kind]: sheet } };
}

function successor(scenario: Scenario, step: number, merging?: string): Sheet {
  const old = sheetOf(scenario.kind);
  if (!old) return { scenario, step, past: [], future: [], merging };
  const merges = merging !== undefined && merging === old.merging;
  const past = merges ? old.past : [...old.past, { scenario: old.scenario, step: old.step }];
  return { scenario, step, past: past.slice(-UNDO_DEPTH), future: [], merging };
}

export interface EditOptions {
  /** By default the step stays. */
  step?: number;
  /** Edits in a row with the same key, such as keystrokes in one field, are undone together. */
  merge?: string;
}

export function editScenario(scenario: Scenario, { step, merge }: EditOptions = {}): void {
  const kept = sheetOf(scenario.kind)?.step ?? 0;
  useWorkspace.setState(withSheet(successor(scenario, step ?? kept, merge)));
}

/** What a view has open now, for an action that has waited for the worker. */
export function currentOf<K extends Kind>(kind: K) {
  return sheetOf(kind) as (Version & { scenario: ScenarioOf<K> }) | undefined;
}

/** Changes how a scenario is shown, such as a selection. A link keeps that, but like a step it is no edit to undo. */
export function adjustScenario(scenario: Scenario, step?: number): void {
  const sheet = sheetOf(scenario.kind);
  if (sheet) useWorkspace.setState(withSheet({ ...sheet, scenario, step: step ?? sheet.step }));
}

/** Shows a scenario in its view, as a new entry in the browser's history. */
export function openScenario(scenario: Scenario, step = 0): void {
  useWorkspace.setState(({ visits }) => ({
    ...withSheet(successor(scenario, step)),
    view: scenario.kind,
    visits: visits + 1,
  }));
}

export function showView(view: Kind): void {
  useWorkspace.setState((now) => (now.view === view ? now : { view, visits: now.visits + 1 }));
}

/** Follows the address bar, so it adds nothing to the history. */
export function arriveAt({ view, scenario, step = 0 }: Place): void {
  if (!scenario) return useWorkspace.setState({ view });
  const old = sheetOf(view);
  const sheet = old?.scenario === scenario ? { ...old, step } : successor(scenario, step);
  useWorkspace.setState({ view, ...withSheet(sheet) });
}

export function placeOf({ view, sheets }: Workspace): Place {
  return { view, scenario: sheets[view]?.scenario, step: sheets[view]?.step };
}

function travel(from: 'past' | 'future', to: 'past' | 'future'): void {
  const sheet = sheetOf(useWorkspace.getState().view);
  const target = sheet?.[from].at(-1);
  if (!sheet || !target) return;
  const { scenario, step } = sheet;
  const stacks = { [from]: sheet[from].slice(0, -1), [to]: [...sheet[to], { scenario, step }] };
  useWorkspace.setState(withSheet({ ...sheet, ...target, ...stacks, merging: undefined }));
}

export const undo = () => travel('past', 'future');
export const redo = () => travel('future', 'past');

/** A view's scenario and step. `example` is what it opens on, and must be a constant. */
export function useScenario<K extends Kind>(kind: K, example: ScenarioOf<K>, exampleStep = 0) {
  const sheet = useWorkspace(({ sheets }) => sheets[kind]);
  useEffect(() => {
    if (!sheetOf(kind)) editScenario(example, { step: exampleStep });
  }, [kind, example, exampleStep]);
  const setStep = useCallback(
    (step: number) => {
      const current = sheetOf(kind);
      if (current && current.step !== step) useWorkspace.setState(withSheet({ ...current, step }));
    },
    [kind],
  );
  // A link may hold any step, so views clamp it to the steps that they have.
  return {
    scenario: (sheet?.scenario ?? example) as ScenarioOf<K>,
    step: sheet?.step ?? exampleStep,
    setStep,
  };
}
