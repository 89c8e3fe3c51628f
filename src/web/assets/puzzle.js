// A puzzle as the editor holds it. It is never changed in place, so that undo can keep the old ones.

/**
 * @typedef {object} Puzzle
 * @property {number} size
 * @property {number[]} digits In reading order, with 0 for a blank.
 * @property {number[]} entries A player's own digits, likewise. No cell has both.
 * @property {number[]} regions Each cell's region, from 0.
 * @property {keyof SYMBOLS} symbols
 * @property {number[]} doubtful The cells that a report has asked to check.
 * @property {boolean} [hasDoubtfulWalls] Some of those are beside a wall that a picture left in doubt.
 * @property {string} rules Its extra rules, as the daemon spells them.
 * @property {string} [photo] The job whose picture it was read from, and after a `#` its card in a book's report.
 */

const base36 = (value) => value.toString(36).toUpperCase();

/** The ways to spell a digit. */
export const SYMBOLS = {
  numbers: (digit) => String(digit),
  plain: (digit) => base36(digit),
  hex: (digit) => base36(digit - 1),
  letters: (digit) => base36(digit + 9),
};

export const range = (length) => Array.from({ length }, (_, index) => index);
export const spell = (puzzle, digit) => (digit ? SYMBOLS[puzzle.symbols](digit) : '');
export const regionName = (region) => SYMBOLS.letters(region + 1);
export const cellName = ({ size }, cell) => `r${Math.floor(cell / size) + 1}c${(cell % size) + 1}`;

export const hasLongNumbers = ({ size, symbols }) => size > 9 && symbols === 'numbers';
export const ruleList = ({ rules }) => rules.split(' ').filter(Boolean);
export const cellsNamedIn = (text, { size }) =>
  [...text.matchAll(/r(\d+)c(\d+)/g)].map(([, row, column]) => (row - 1) * size + (column - 1));

/** 0 if the text is no symbol of this puzzle. */
export const digitOf = (puzzle, text) =>
  range(puzzle.size).findIndex((index) => spell(puzzle, index + 1) === text.toUpperCase()) + 1;

/** A height of 1 makes each row a region, which is the same as having no boxes. */
export const boxRegions = (size, height) =>
  range(size * size).map(
    (cell) => Math.floor(cell / size / height) * height + Math.floor(((cell % size) * height) / size),
  );

export const boxHeights = (size) => range(size).filter((height) => size % height === 0);
/** `undefined` for a jigsaw. */
export const boxHeightOf = ({ size, regions }) => boxHeights(size).find((it) => String(boxRegions(size, it)) === String(regions));
const usualRegions = (size) => boxRegions(size, boxHeights(size).findLast((height) => height * height <= size));

/** @returns {Puzzle} */
export const emptyPuzzle = (size) => ({
  size,
  digits: Array(size * size).fill(0),
  entries: Array(size * size).fill(0),
  regions: usualRegions(size),
  rules: '',
  symbols: 'numbers',
  doubtful: [],
});

/**
 * Writes each `[cell, digit]`. A given takes the place of an entry, and an entry never that of a given.
 * @param {'digits' | 'entries'} layer
 */
export function withDigits(puzzle, layer, written) {
  const changed = { ...puzzle, [layer]: [...puzzle[layer]] };
  for (const [cell, digit] of written) changed[layer][cell] = digit;
  const entries = changed.entries.map((entry, cell) => (changed.digits[cell] ? 0 : entry));
  return { ...changed, entries, doubtful: puzzle.doubtful.filter((it) => !written.some(([cell]) => cell === it)) };
}

export const isEmpty = (puzzle) => !puzzle.digits.some(Boolean) && !hasOwnRegions(puzzle) && !puzzle.rules;
const hasOwnRegions = (puzzle) => String(puzzle.regions) !== String(usualRegions(puzzle.size));

export const digitsFrom = (line) => [...line].map((symbol) => parseInt(symbol, 36) || 0);
export const regionsFrom = (letters) => digitsFrom(letters).map((value) => value - 10);

/**
 * Takes the fields of a JSON report. Empty `regions` mean no boxes.
 * @returns {Puzzle}
 */
export function fromReport({ givens, regions, rules = '', last_symbol: last }) {
  const size = Math.sqrt(givens.length);
  const endsInLast = (name) => SYMBOLS[name](size) === (last ?? base36(size)).toUpperCase();
  const symbols = Object.keys(SYMBOLS).find(endsInLast) ?? 'numbers';
  const puzzle = { ...emptyPuzzle(size), digits: digitsFrom(givens), symbols, rules };
  if (regions === '') return { ...puzzle, regions: boxRegions(size, 1) };
  return regions ? { ...puzzle, regions: regionsFrom(regions) } : puzzle;
}

/** The cells whose digit is repeated in a row, a column or a region. A given is never blamed for an entry. */
export function clashes({ size, digits, entries, regions }) {
  const shown = digits.map((digit, cell) => digit || entries[cell]);
  const filled = range(shown.length).filter((cell) => shown[cell]);
  const sees = (one, other) =>
    Math.floor(one / size) === Math.floor(other / size) || one % size === other % size || regions[one] === regions[other];
  const isRepeatOf = (cell, it) => it !== cell && (digits[cell] ? digits : shown)[it] === shown[cell] && sees(cell, it);
  return filled.filter((cell) => filled.some((it) => isRepeatOf(cell, it)));
}

const countOf = (values, wanted) => values.filter((value) => value === wanted).length;
export const regionAreas = ({ size, regions }) => range(size).map((region) => countOf(regions, region));

const toLine = (digits) => digits.map((digit) => (digit ? base36(digit) : '.')).join('');

/** As the server takes it. */
export const toFields = (puzzle) => ({
  givens: toLine(puzzle.digits),
  entries: toLine(puzzle.entries),
  regions: puzzle.regions.map(regionName).join(''),
  rules: puzzle.rules,
  last_symbol: spell(puzzle, puzzle.size),
});

/** The text of its file, and that of its box map unless the boxes are the usual ones. */
export function toTexts(puzzle) {
  const { size, digits } = puzzle;
  // The daemon tells the symbols from how often they occur. Where it could not, numbers are sent.
  const blanks = countOf(digits, 0);
  const isTypical = blanks > size && digits.length - blanks >= size && countOf(digits, 1) <= size;
  const written = isTypical ? puzzle : { ...puzzle, symbols: 'numbers' };
  const gap = written.symbols === 'numbers' && size > 9 ? ' ' : '';
  const rows = (cells, between) =>
    range(size).map((row) => `${cells.slice(row * size, (row + 1) * size).join(between)}\n`).join('');
  return {
    text: (puzzle.rules ? `# Variant: ${puzzle.rules}\n` : '') + rows(digits.map((digit) => spell(written, digit) || '.'), gap),
    map: hasOwnRegions(puzzle) ? rows(puzzle.regions.map(regionName), '') : '',
  };
}
