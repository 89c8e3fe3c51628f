// Draws the editor's grid and its pad. `editor.js` says what a press or a key does.

import { byId, element, setText } from './dom.js';
import { range, regionAreas, regionName, spell } from './puzzle.js';

let cells = [];
let keys = [];

function tint(node, region) {
  // The golden angle keeps the hues of any number of regions apart.
  node.style.setProperty('--hue', (region * 137.5) % 360);
}

function build(size) {
  cells = range(size * size).map(() => element('div', { role: 'gridcell' }));
  const row = (index) => element('div', { role: 'row' }, ...cells.slice(index * size, (index + 1) * size));
  byId('grid').replaceChildren(...range(size).map(row));
  byId('grid').style.setProperty('--size', size);
  const key = (value) =>
    element('button', { type: 'button', value, tabIndex: -1 }, element('span'), element('small'));
  keys = range(size).map(key);
  byId('keys').replaceChildren(...keys);
  byId('pad').classList.toggle('long', size > 9);
}

/** `brush` is the region that is being painted, or `undefined` while digits are typed. */
export function draw(puzzle, { cursor, brush, clashing }) {
  const { size, digits, regions } = puzzle;
  const isPainting = brush !== undefined;
  if (keys.length !== size) build(size);
  byId('editor').classList.toggle('painting', isPainting);
  cells.forEach((node, cell) => {
    const [row, column] = [Math.floor(cell / size), cell % size];
    const symbol = spell(puzzle, digits[cell]);
    setText(node, symbol);
    tint(node, regions[cell]);
    node.dataset.region = regionName(regions[cell]);
    node.classList.toggle('top', row > 0 && regions[cell] !== regions[cell - size]);
    node.classList.toggle('left', column > 0 && regions[cell] !== regions[cell - 1]);
    node.classList.toggle('doubtful', puzzle.doubtful.includes(cell));
    // Tab leaves the grid in one step, and the arrows move inside it.
    node.tabIndex = cell === cursor ? 0 : -1;
    node.ariaSelected = cell === cursor;
    node.ariaInvalid = clashing.has(cell);
    node.ariaLabel = `Row ${row + 1}, column ${column + 1}, region ${node.dataset.region}: ${symbol || 'blank'}`;
  });
  regionAreas(puzzle).forEach((area, index) => {
    const key = keys[index];
    setText(key.firstChild, isPainting ? regionName(index) : spell(puzzle, index + 1));
    setText(key.lastChild, isPainting ? `${area}/${size}` : '');
    tint(key, index);
    key.classList.toggle('uneven', area !== size);
    key.ariaPressed = isPainting ? index === brush : null;
  });
}

export const focus = (cell) => cells[cell].focus({ preventScroll: true });
export const reveal = (cell) => cells[cell].scrollIntoView({ block: 'nearest' });

/** -1 outside the grid. */
export const cellAt = (x, y) => cells.indexOf(document.elementFromPoint(x, y));
