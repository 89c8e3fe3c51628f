// The two tools that write digits: the puzzle's givens, and a player's own. `editor.js` says what a tool is.

import * as cursor from './cursor.js';
import { counted } from './dom.js';
import * as draft from './draft.js';
import { cellName, digitOf, hasLongNumbers, range, spell, withDigits } from './puzzle.js';

const filled = (digits) => digits.filter(Boolean).length;

/** Givens are typed from the first cell to the last, so the cursor moves on. A player's stays where it is. */
function digitTool(layer, status) {
  const movesOn = layer === 'digits';
  const set = (cell, digit, options) => draft.change(withDigits(draft.current(), layer, [[cell, digit]]), options);
  const isLocked = () => !movesOn && draft.current().digits[cursor.cell] > 0;
  const lockedNote = () => `${cellName(draft.current(), cursor.cell)} is a given. It can be changed under Givens.`;

  function enter(digit, mayGoOn = false) {
    if (cursor.isPastEnd) return cursor.PAST_END;
    if (isLocked()) return lockedNote();
    (movesOn ? cursor.advance : cursor.note)({ digit, mayGoOn, hasStep: set(cursor.cell, digit) });
  }

  /** Takes back what was just typed. Otherwise it empties the selected cell, and no other. */
  function erase() {
    const key = movesOn ? cursor.takeBack() : cursor.moveTo(cursor.cell);
    if (isLocked()) return lockedNote();
    if (!key || key.digit) set(cursor.cell, 0);
  }

  function type(key) {
    const [puzzle, last] = [draft.current(), cursor.lastTyped()];
    // The 2 of 12 joins the 1, and a space after a long number is only the gap.
    const joined = last?.mayGoOn && digitOf(puzzle, `${last.digit}${key}`);
    if (joined) {
      set(last.cell, joined, { amends: last.hasStep });
      last.digit = joined;
    } else if (key === 'Backspace') return erase();
    else if (key === 'Delete') return void (cursor.moveTo(cursor.cell), erase());
    else if (key === 'Enter') cursor.nextRow();
    else if (' ,'.includes(key) && last?.mayGoOn) last.mayGoOn = false;
    else if (' ,'.includes(key)) cursor.advance();
    else if (digitOf(puzzle, key) || '0.-_'.includes(key)) return enter(digitOf(puzzle, key), hasLongNumbers(puzzle));
    else return `“${key}” is no digit of this grid.`;
  }

  const keys = (puzzle) => [
    ...range(puzzle.size).map((index) => ({ label: spell(puzzle, index + 1), press: () => enter(index + 1) })),
    ...(movesOn ? [{ label: 'Skip', isWord: true, press: () => cursor.advance() }] : []),
    { label: 'Erase', isWord: true, press: erase },
  ];
  return { layer, keys, type, status };
}

export const givens = digitTool('digits', ({ digits }, clashing) => {
  const clashes = [...clashing].filter((cell) => digits[cell]).length;
  return counted(filled(digits), 'given') + (clashes ? `, of which ${clashes} clash` : '');
});

export const entries = digitTool('entries', ({ digits, entries }) => {
  const blanks = digits.length - filled(digits) - filled(entries);
  return blanks ? `${counted(blanks, 'cell')} to go. Hint and Check do not show the solution.` : 'The grid is full. Press Check.';
});
