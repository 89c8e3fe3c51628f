// What the browser keeps so that no work is lost: the grid with its undo steps, and what was last sent.

import { emptyPuzzle } from './puzzle.js';

const MAX_STEPS = 2000;
const MAX_STORED_STEPS = 100;
const MAX_SENT = 20;

/** A tab's own copy wins, so that two tabs keep two drafts. A browser may refuse both kinds of storage. */
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key));
  } catch {
    return null;
  }
}

export function store(key, value) {
  try {
    const text = JSON.stringify(value);
    sessionStorage.setItem(key, text);
    localStorage.setItem(key, text);
  } catch {
    // The work is then kept only until the page is left.
  }
}

/** A stored grid may lack some parts. */
const steps = (recall('grid') ?? [{ size: 9 }]).map((puzzle) => ({ ...emptyPuzzle(puzzle.size), ...puzzle }));
const undone = [];
/** The grid of another tab. It is stored as the oldest step, or this tab would write over its only lasting copy. */
let otherTab = [];
addEventListener('storage', ({ key, newValue }) => {
  if (key === 'grid' && newValue) otherTab = JSON.parse(newValue).slice(-1);
});
const save = () => store('grid', [...otherTab, ...steps.slice(-MAX_STORED_STEPS)]);

/** @returns {import('./puzzle.js').Puzzle} */
export const current = () => steps.at(-1);
export const canUndo = () => steps.length > 1;
export const canRedo = () => undone.length > 0;
export const latest = (isWanted) => steps.findLast(isWanted);
export const latestOfSize = (size) => latest((puzzle) => puzzle.size === size) ?? emptyPuzzle(size);

/** With `amends`, it replaces the last step, as the later cells of one stroke do. Says whether it is a change. */
export function change(puzzle, { amends = false } = {}) {
  if (JSON.stringify(puzzle) === JSON.stringify(current())) return false;
  if (amends) steps.pop();
  if (steps.push(puzzle) > MAX_STEPS) steps.shift();
  undone.length = 0;
  save();
  return true;
}

export function undo() {
  if (canUndo()) undone.push(steps.pop());
  save();
}

export function redo() {
  if (canRedo()) steps.push(undone.pop());
  save();
}

/** `source` is `{ puzzle }` with its origin, or `{ text, map }`. A report cannot give back what could not be read. */
export function rememberSent(job, source) {
  store('sent', [...(recall('sent') ?? []), { job, source }].slice(-MAX_SENT));
}

export const wasSent = (puzzle) => recall('sent')?.some(({ source }) => JSON.stringify(source.puzzle) === JSON.stringify(puzzle));
export const sourceOf = (job) => recall('sent')?.find((sent) => sent.job === job)?.source;
