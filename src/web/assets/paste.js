// What a pasted text does to the editor's grid. A block of cells goes in at the cursor. The server reads anything else.

import { requestJson } from './api.js';
import * as draft from './draft.js';
import * as puzzles from './puzzle.js';

/** The cells of one row. Between commas or tabs, an empty field is a blank. */
function cellsIn(line, puzzle) {
  if (/[,;\t]/.test(line)) return line.split(/[,;\t]/).map((field) => field.trim());
  if (puzzles.hasLongNumbers(puzzle)) return line.split(/[\s|]+/).filter(Boolean);
  return [...(line.length <= puzzle.size && !/^\S( \S)+$/.test(line) ? line : line.replace(/[\s|]/g, ''))];
}

/** The rows of digits, if the text is a part of this grid and no puzzle of its own. */
export function blockIn(text, puzzle) {
  const digitOf = (cell) => puzzles.digitOf(puzzle, cell) || (/^[ .0_-]?$/.test(cell) ? 0 : NaN);
  const rows = text.split(/\r?\n/).map((line) => cellsIn(line, puzzle).map(digitOf));
  const [height, width] = [rows.length, rows[0].length];
  const isPuzzle = height === width && (width >= puzzle.size || (width > 3 && width * width > puzzle.size));
  const isBlock = rows.every((row) => row.length === width && !row.includes(NaN));
  return isBlock && !isPuzzle && Math.max(height, width) <= puzzle.size ? rows : undefined;
}

/** Each cell of a block with its digit, if it has room at `corner`. Whole rows start at the left edge. */
export function placed(rows, corner, { size }) {
  const [top, left] = [Math.floor(corner / size), rows[0].length === size ? 0 : corner % size];
  if (top + rows.length > size || left + rows[0].length > size) {
    throw new Error(`Its ${rows.length}×${rows[0].length} cells do not fit here. Press the cell for its top left corner.`);
  }
  return rows.flatMap((digits, row) => digits.map((digit, column) => [(top + row) * size + left + column, digit]));
}

/** Resolves to the puzzle that a pasted puzzle or box map makes, and perhaps a remark. */
export async function wholeGrid(text) {
  const pasted = await requestJson('/api/preview', { method: 'POST', body: text });
  const old = draft.current();
  if (!pasted.givens) {
    const fitting = draft.latestOfSize(Math.sqrt(pasted.regions.length));
    return { puzzle: { ...fitting, regions: puzzles.regionsFrom(pasted.regions) } };
  }
  const puzzle = puzzles.fromReport(pasted);
  // Regions and ticked rules may be waiting for their digits. A grid with any clue, or one that was sent, is not.
  const hasClues = old.digits.some(Boolean) || /:/.test(old.rules);
  const isWaiting = old.size === puzzle.size && !puzzles.isEmpty(old) && !hasClues && !draft.wasSent(old);
  if (!isWaiting || pasted.regions !== null || pasted.rules) return { puzzle };
  const remark = 'It keeps the regions and rules that were set.';
  return { puzzle: { ...puzzle, regions: old.regions, rules: old.rules }, remark };
}
