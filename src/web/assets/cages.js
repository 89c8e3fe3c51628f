// The tool that draws a killer's cages. `editor.js` says what a tool is.
//
// Presses add cells to the selected cage until it has a sum. After that, a press selects a cage or starts a new one.

import * as cursor from './cursor.js';
import { counted } from './dom.js';
import * as draft from './draft.js';
import { cellName, cellsNamedIn, ruleList } from './puzzle.js';

/** A cell of the selected cage. The cage is found from that, so that undo cannot leave a stale one. */
let selectedCell;

const isCage = (rule) => /^killer[=:]/.test(rule);

/** A sum of 0 is none. */
const cagesOf = (puzzle) =>
  ruleList(puzzle)
    .filter(isCage)
    .map((rule) => ({ sum: Number(rule.match(/=(\d+)/)?.[1] ?? 0), cells: cellsNamedIn(rule, puzzle) }));

const cageAt = (cell) => cagesOf(draft.current()).find(({ cells }) => cells.includes(cell));
const selected = () => cageAt(selectedCell);

/** Puts a cage in the place of the selected one. Other cages give up `takenCell`. */
function replaceSelected(cage, options, takenCell) {
  const puzzle = draft.current();
  const cages = cagesOf(puzzle);
  const at = cages.findIndex(({ cells }) => cells.includes(selectedCell));
  const others = cages.filter((_, index) => index !== at);
  const text = ({ sum, cells }) => `killer${sum ? `=${sum}` : ''}:${cells.map((cell) => cellName(puzzle, cell)).join('')}`;
  const kept = others.map((other) => ({ ...other, cells: other.cells.filter((cell) => cell !== takenCell) }));
  const texts = kept.toSpliced(at < 0 ? kept.length : at, 0, cage).filter(({ cells }) => cells.length).map(text);
  selectedCell = cage.cells[0];
  return draft.change({ ...puzzle, rules: [...ruleList(puzzle).filter((rule) => !isCage(rule)), ...texts].join(' ') }, options);
}

function add(cell, options) {
  const { sum, cells } = selected() ?? { sum: 0, cells: [] };
  if (cells.includes(cell) || cells.length === draft.current().size) return false;
  return replaceSelected({ sum, cells: [...cells, cell] }, options, cell);
}

function press(cell) {
  const cage = selected();
  if (cage && !cage.sum) {
    if (!cage.cells.includes(cell)) return add(cell);
    return replaceSelected({ ...cage, cells: cage.cells.filter((it) => it !== cell) });
  }
  selectedCell = cell;
  return !selected() && add(cell);
}

/** A drag takes only free cells, so that a slip of the finger cannot spoil a finished cage. */
const drag = (cell, options) => !cageAt(cell) && add(cell, options);

/** The first figure replaces the sum. */
function typeFigure(figure) {
  const [cage, last, { size }] = [selected(), cursor.lastTyped(), draft.current()];
  if (!cage) return 'First press the cells of a cage.';
  const joined = last && cage.sum * 10 + figure;
  const goesOn = joined > 0 && joined <= (size * (size + 1)) / 2;
  const hasStep = replaceSelected({ ...cage, sum: goesOn ? joined : figure }, { amends: goesOn && last.hasStep });
  cursor.note({ hasStep });
}

function erase() {
  const cage = selected();
  cursor.moveTo(cursor.cell);
  if (cage) replaceSelected({ sum: 0, cells: cage.sum ? cage.cells : [] });
}

function start() {
  selectedCell = undefined;
}

function type(key) {
  if (/^\d$/.test(key)) return typeFigure(Number(key));
  if (key === 'Backspace' || key === 'Delete') return erase();
  if (key === 'Enter') return start();
  if (key !== ' ') return `“${key}” is no figure of a sum.`;
  cursor.moveTo(cursor.cell);
  press(cursor.cell);
}

const keys = () => [
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9, 0].map((figure) => ({ label: String(figure), press: () => typeFigure(figure) })),
  { label: 'Next', isWord: true, press: start },
  { label: 'Erase', isWord: true, press: erase },
];

function status(puzzle) {
  const [cage, all] = [selected(), cagesOf(puzzle)];
  const free = puzzle.digits.length - new Set(all.flatMap(({ cells }) => cells)).size;
  const unsummed = all.filter(({ sum }) => !sum).length;
  const count = counted(all.length, 'cage') + (unsummed ? `, ${unsummed} with no sum` : '');
  const totals = `${count}; ${counted(free, 'cell')} in none.`;
  if (!cage) return `Press or drag over the cells of a cage, then type its sum. ${totals}`;
  if (!cage.sum) return `Press more cells, or type the sum of these ${cage.cells.length}. Erase removes the cage.`;
  return `This cage’s sum is ${cage.sum}. Press a cell of the next one. ${totals}`;
}

export const cages = { start, draws: () => true, press, drag, keys, type, status, selection: () => selected()?.cells ?? [] };
