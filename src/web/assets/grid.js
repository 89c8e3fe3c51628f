// Draws the editor's grid and its pad. `editor.js` says what a press or a key does.

import { byId, element, setText } from './dom.js';
import { range, regionName, spell } from './puzzle.js';

let cells = [];

function tint(node, region) {
  // The golden angle keeps the hues of any number of regions apart.
  node.style.setProperty('--hue', (region * 137.5) % 360);
}

function build(size) {
  cells = range(size * size).map(() => element('div', { role: 'gridcell' }, element('span')));
  const row = (index) => element('div', { role: 'row' }, ...cells.slice(index * size, (index + 1) * size));
  byId('grid').replaceChildren(...range(size).map(row));
  byId('board').style.setProperty('--size', size);
  for (const id of ['row-numbers', 'column-numbers']) {
    byId(id).replaceChildren(...range(size).map((line) => element('span', {}, String(line + 1))));
  }
}

/** `clashing` and `shaded` are sets of cells, and `placed` and `removed` have the digits of a hint. */
export function draw(puzzle, { cursor, clashing, shaded, placed, removed }) {
  const { size, digits, entries, regions } = puzzle;
  if (cells.length !== digits.length) build(size);
  const hinted = (all, cell) => all.flatMap((it) => (it.cell === cell ? spell(puzzle, it.digit) : [])).join('');
  cells.forEach((node, cell) => {
    const [row, column] = [Math.floor(cell / size), cell % size];
    const symbol = spell(puzzle, digits[cell] || entries[cell]);
    setText(node.firstChild, symbol);
    tint(node, regions[cell]);
    node.dataset.region = regionName(regions[cell]);
    node.firstChild.dataset.placed = hinted(placed, cell);
    node.firstChild.dataset.removed = hinted(removed, cell);
    node.classList.toggle('top', row > 0 && regions[cell] !== regions[cell - size]);
    node.classList.toggle('left', column > 0 && regions[cell] !== regions[cell - 1]);
    node.classList.toggle('entry', entries[cell] > 0);
    node.classList.toggle('shaded', shaded.has(cell));
    node.classList.toggle('doubtful', puzzle.doubtful.includes(cell));
    // Tab leaves the grid in one step, and the arrows move inside it.
    node.tabIndex = cell === cursor ? 0 : -1;
    node.ariaSelected = cell === cursor;
    node.ariaInvalid = clashing.has(cell);
    const content = entries[cell] ? `your ${symbol}` : symbol || 'blank';
    node.ariaLabel = `Row ${row + 1}, column ${column + 1}, region ${node.dataset.region}: ${content}`;
  });
}

/** A button's value is its position in `keys`. */
export function drawPad(keys) {
  const pad = byId('pad');
  const made = (_, value) => element('button', { type: 'button', value, tabIndex: -1 }, element('span'), element('small'));
  if (pad.children.length !== keys.length) pad.replaceChildren(...keys.map(made));
  pad.style.setProperty('--keys', keys.length);
  pad.classList.toggle('long', keys.length > 12);
  keys.forEach(({ label, detail = '', region = 0, isWord = false, isUneven = false, isPressed = null }, index) => {
    const key = pad.children[index];
    setText(key.firstChild, label);
    setText(key.lastChild, detail);
    tint(key, region);
    key.classList.toggle('word', isWord);
    key.classList.toggle('uneven', isUneven);
    key.ariaPressed = isPressed;
  });
}

export const focus = (cell) => cells[cell].focus({ preventScroll: true });
export const reveal = (cell) => cells[cell].scrollIntoView({ block: 'nearest' });

/** -1 outside the grid. */
export const cellAt = (x, y) => cells.indexOf(document.elementFromPoint(x, y)?.closest('[role=gridcell]'));
