// Hint and Check. The server knows the solution, and tells only which digits are wrong, or the way to one more.

import { requestJson } from './api.js';
import * as cursor from './cursor.js';
import { counted } from './dom.js';
import * as draft from './draft.js';
import { cellName, cellsNamedIn, range, regionName, toFields } from './puzzle.js';

/** The last answer, the puzzle that it is for, and the position of the step that is shown. */
let known;

const isCurrent = () => known?.puzzle === draft.current();
const cluesOf = ({ digits, regions, rules }) => String([digits, regions, rules]);

/** Says whether the answer is still for the grid on the screen. */
async function ask() {
  const puzzle = draft.current();
  if (isCurrent()) return true;
  const answer = await requestJson('/api/hint', { method: 'POST', body: JSON.stringify(toFields(puzzle)), timeout: 30_000 });
  known = { ...answer, puzzle, shown: -1 };
  return isCurrent();
}

function verdict() {
  const { wrong, steps, puzzle } = known;
  const names = wrong.map((cell) => cellName(puzzle, cell)).join(', ');
  const entered = puzzle.entries.filter(Boolean).length;
  if (wrong.length) return { tone: 'error', text: `${wrong.length > 1 ? 'These are' : 'This is'} wrong: ${names}.` };
  if (!steps.length) return { tone: 'good', text: 'Solved! Every digit is right.' };
  if (entered) return { tone: 'good', text: `All right so far: ${counted(entered, 'digit')} of yours, and none is wrong.` };
  return { tone: 'good', text: 'The puzzle has one solution. Enter your own digits now, and Check marks any that are wrong.' };
}

/** Resolves to the note to show. */
export async function check() {
  if (!(await ask())) return undefined;
  known.shown = -1;
  return verdict();
}

/** Shows the next step. Resolves to its note. */
export async function hint() {
  if (!(await ask())) return undefined;
  if (!known.steps.length) return verdict();
  known.shown = Math.min(known.shown + 1, known.steps.length - 1);
  const { words, placed: [placed] } = known.steps[known.shown];
  if (placed) cursor.moveTo(placed.cell);
  return { tone: 'hint', text: placed ? words : `${words} Press Hint for what follows.` };
}

/** The cells of the rows, columns and boxes that a reason speaks of. */
function housesIn(words, { size, regions }) {
  const named = new Set(words.match(/\b(row \d+|column \d+|box [A-Z])\b/g));
  const housesOf = (cell) => [
    `row ${Math.floor(cell / size) + 1}`,
    `column ${(cell % size) + 1}`,
    `box ${regionName(regions[cell])}`,
  ];
  return range(size * size).filter((cell) => housesOf(cell).some((house) => named.has(house)));
}

/** What to mark on the grid. A wrong digit stays marked until it is changed. */
export function marks(puzzle) {
  const isStillWrong = (cell) => puzzle.entries[cell] === known.puzzle.entries[cell];
  const wrong = known && cluesOf(known.puzzle) === cluesOf(puzzle) ? known.wrong.filter(isStillWrong) : [];
  const { words = '', placed = [], removed = [] } = (isCurrent() && known.steps[known.shown]) || {};
  return { wrong, placed, removed, reasons: [...housesIn(words, puzzle), ...cellsNamedIn(words, puzzle)] };
}
