// The editor's selected cell, and the run of typing that has led to it.

import * as draft from './draft.js';

export let cell = 0;
/** The last cell has been typed, so a further key has nowhere to go. */
export let isPastEnd = false;
/** What each key has done since the cursor was last moved in another way. Each has the `cell` that it was in. */
let typed = [];

const cellCount = () => draft.current().digits.length;
export const lastTyped = () => typed.at(-1);

export function moveTo(target) {
  [typed, isPastEnd] = [[], false];
  cell = target >= 0 && target < cellCount() ? target : Math.min(cell, cellCount() - 1);
}

/** Notes a key, and stays. */
export function note(key) {
  typed.push({ ...key, cell });
}

/** Notes a key, and goes to the next cell. */
export function advance(key = {}) {
  if (isPastEnd) return;
  note({ ...key, hasMoved: true });
  if (cell + 1 < cellCount()) cell += 1;
  else isPastEnd = true;
}

/** Goes back to where the last key was typed, and gives that key. */
export function takeBack() {
  const key = typed.pop();
  if (key) [cell, isPastEnd] = [key.cell, false];
  return key;
}

export function nextRow() {
  const { size } = draft.current();
  // The last key of a row has already led to the next one.
  const isThere = lastTyped()?.hasMoved && lastTyped().cell % size === size - 1;
  const next = cell - (cell % size) + size;
  typed = [];
  if (isThere) return;
  if (next < cellCount()) cell = next;
  else isPastEnd = true;
}

/** Where a key leads. `undefined` unless it is one that moves. */
export function targetOf(key) {
  const { size } = draft.current();
  const rowStart = cell - (cell % size);
  const targets = { ArrowLeft: cell - 1, ArrowRight: cell + 1, ArrowUp: cell - size, ArrowDown: cell + size };
  return { ...targets, Home: rowStart, End: rowStart + size - 1 }[key];
}

export const PAST_END = 'That was the last cell. Press a cell to go on there.';
