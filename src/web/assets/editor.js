// The Sudoku editor: what each press, drag and key does to the draft.

import { requestJson, requestReport } from './api.js';
import { byId, counted, onPress, setText } from './dom.js';
import * as draft from './draft.js';
import * as grid from './grid.js';
import * as puzzles from './puzzle.js';
import * as rules from './rules.js';
import { sendPuzzle } from './send.js';

let cursor = 0;
/** The region that is being painted. It is `undefined` while digits are typed. */
let brush;
/** The cell that the last key went to, and whether a second figure may follow, as the 2 of 12. */
let typed;
/** Where a drag last was, and whether it has changed anything yet. */
let stroke;
let shownPhoto;

const hasLongNumbers = ({ size, symbols }) => size > 9 && symbols === 'numbers';

function draw(note = '') {
  const puzzle = draft.current();
  cursor = Math.min(cursor, puzzle.digits.length - 1);
  if (brush >= puzzle.size) brush = 0;
  const { clashes = [], fault } = rules.draw(puzzle, () => draw(note));
  const clashing = new Set([...puzzles.clashes(puzzle), ...clashes]);
  grid.draw(puzzle, { cursor, brush, clashing });
  drawOptions(puzzle);
  drawPhoto(puzzle.photo);
  const givens = counted(puzzle.digits.filter(Boolean).length, 'given');
  setText(byId('grid-note'), note || fault || (clashing.size ? `${givens}, of which ${clashing.size} clash` : givens));
  byId('grid-note').classList.toggle('urgent', Boolean(note || fault));
  byId('undo').disabled = !draft.canUndo();
  byId('redo').disabled = !draft.canRedo();
  byId('long-numbers').hidden = !hasLongNumbers(puzzle);
}

function drawOptions(puzzle) {
  const { size } = puzzle;
  const offer = (select, options) => {
    const words = (all) => String([...all].map((option) => option.text));
    if (words(select.options) !== words(options)) select.replaceChildren(...options);
  };
  const heights = puzzles.boxHeights(size);
  const shape = (height) => new Option(height > 1 ? `${height}x${size / height}` : 'none', height);
  offer(byId('boxes'), [...heights.map(shape), new Option('jigsaw', 'jigsaw')]);
  byId('boxes').value = puzzles.boxHeightOf(puzzle) ?? 'jigsaw';
  const symbols = ([name, spell]) => new Option(`${spell(1)}–${spell(size)}`, name);
  offer(byId('symbols'), Object.entries(puzzles.SYMBOLS).map(symbols));
  byId('symbols').value = puzzle.symbols;
  byId('symbols').parentElement.hidden = size <= 9 && puzzle.symbols === 'numbers';
  byId('size').value = size;
  byId('paint').ariaPressed = brush !== undefined;
}

async function drawPhoto(job) {
  if (job === shownPhoto) return;
  shownPhoto = job;
  byId('photo').replaceChildren();
  const picture = job && (await requestReport(job).catch(() => undefined))?.querySelector('figure img');
  if (picture && job === shownPhoto) byId('photo').replaceChildren(picture);
}

/** Replaces the whole grid. The old one is one step of undo away. */
export function load(puzzle) {
  const old = draft.current();
  const isLost = (part, blank) => String(old[part]) !== String(puzzle[part]) && String(old[part]) !== String(blank[part]);
  const hadWork = ['digits', 'regions', 'rules'].some((part) => isLost(part, puzzles.emptyPuzzle(old.size)));
  draft.change(puzzle);
  [cursor, typed] = [puzzle.doubtful[0] ?? 0, undefined];
  brush = puzzle.hasDoubtfulWalls ? puzzle.regions[cursor] : undefined;
  const notes = [
    puzzle.hasDoubtfulWalls && 'Check the walls at the marked cells. To move a cell, choose a letter and paint it.',
    hadWork && 'Undo brings back the grid that was here, with its regions.',
  ];
  draw(notes.filter(Boolean).join(' '));
  grid.focus(cursor);
  byId('pad').scrollIntoView({ block: 'nearest' });
}

function moveTo(cell) {
  if (cell >= 0 && cell < draft.current().digits.length) cursor = cell;
}

function setDigit(cell, digit, options) {
  const puzzle = draft.current();
  const doubtful = puzzle.doubtful.filter((it) => it !== cell);
  return draft.change({ ...puzzle, digits: puzzle.digits.with(cell, digit), doubtful }, options);
}

function paint(cell, options) {
  const puzzle = draft.current();
  const doubtful = puzzle.doubtful.filter((it) => it !== cell || !puzzle.hasDoubtfulWalls);
  return draft.change({ ...puzzle, regions: puzzle.regions.with(cell, brush), doubtful }, options);
}

/** Fills the cell and moves on, so that a grid can be typed from its first cell to its last. */
function enter(digit) {
  typed = { cell: cursor, hasStep: setDigit(cursor, digit) };
  moveTo(cursor + 1);
}

/** Takes back what was just typed. Otherwise it empties this cell or, if that is empty, the one before. */
function backspace(before) {
  if (before) cursor = before.cell;
  else if (!draft.current().digits[cursor]) moveTo(cursor - 1);
  setDigit(cursor, 0);
}

/** Says whether the character means anything. */
function typeDigit(character, before) {
  const puzzle = draft.current();
  const joined = before?.isOpen && puzzles.digitOf(puzzle, `${puzzle.digits[before.cell]}${character}`);
  const digit = puzzles.digitOf(puzzle, character);
  if (joined) {
    setDigit(before.cell, joined, { amends: before.hasStep });
    typed = { cell: before.cell };
  } else if (digit || '0.-_'.includes(character)) {
    enter(digit);
    typed.isOpen = hasLongNumbers(puzzle) && digit > 0;
  } else if (' ,'.includes(character)) {
    // Between long numbers, a space is only the gap.
    if (!(before && hasLongNumbers(puzzle))) moveTo(cursor + 1);
  } else {
    typed = before;
    return false;
  }
  return true;
}

function typeRegion(character) {
  const region = puzzles.digitOf({ ...draft.current(), symbols: 'letters' }, character);
  if (!region && character !== ' ') return false;
  if (region) {
    brush = region - 1;
    paint(cursor);
  }
  moveTo(cursor + 1);
  return true;
}

/** Says whether the key means anything. */
function pressKey(key) {
  const { size } = draft.current();
  const rowStart = cursor - (cursor % size);
  const before = typed;
  typed = undefined;
  const target = {
    ArrowLeft: cursor - 1,
    ArrowRight: cursor + 1,
    ArrowUp: cursor - size,
    ArrowDown: cursor + size,
    Home: rowStart,
    End: rowStart + size - 1,
    // The last digit of a row has already led to the next one.
    Enter: before && cursor === rowStart ? cursor : rowStart + size,
  }[key];
  if (target !== undefined) moveTo(target);
  else if (brush !== undefined) return key.length === 1 && typeRegion(key);
  else if (key === 'Backspace') backspace(before);
  else if (key === 'Delete') setDigit(cursor, 0);
  else if (key.length === 1) return typeDigit(key, before);
  else typed = before;
  return target !== undefined || typed === undefined;
}

/** Runs a change that is no typing, and shows its result. */
const step = (work) => (event) => {
  typed = undefined;
  draw(work(event));
};

byId('grid').onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.key === 'Tab') return;
  const isUsed = pressKey(event.key);
  if (!isUsed && event.key.length > 1) return;
  event.preventDefault();
  draw(isUsed ? '' : `“${event.key}” is no ${brush === undefined ? 'digit' : 'region'} of this grid.`);
  grid.focus(cursor);
  grid.reveal(cursor);
};

byId('editor').onkeydown = (event) => {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  if (key !== 'z' && key !== 'y') return;
  event.preventDefault();
  step(key === 'y' || event.shiftKey ? draft.redo : draft.undo)();
  grid.focus(cursor);
};

/** A quick drag sends few events, so the cells between two of them are painted too. */
function paintUpTo(x, y) {
  const points = Math.ceil(Math.hypot(x - stroke.x, y - stroke.y) / 4) || 1;
  for (let point = 1; point <= points; point++) {
    const between = (from, to) => from + ((to - from) * point) / points;
    const cell = grid.cellAt(between(stroke.x, x), between(stroke.y, y));
    if (cell < 0) continue;
    cursor = cell;
    stroke.hasStep = paint(cell, { amends: stroke.hasStep }) || stroke.hasStep;
  }
  Object.assign(stroke, { x, y });
}

byId('grid').onpointerdown = step(({ clientX: x, clientY: y, button, isPrimary }) => {
  moveTo(grid.cellAt(x, y));
  stroke = brush !== undefined && button === 0 && isPrimary ? { x, y } : undefined;
  if (stroke) paintUpTo(x, y);
});
byId('grid').onpointermove = ({ clientX, clientY, buttons }) => {
  if (!stroke || !buttons) return;
  paintUpTo(clientX, clientY);
  draw();
};
addEventListener('pointerup', () => {
  if (stroke) grid.focus(cursor);
  stroke = undefined;
});

byId('pad').onclick = ({ target }) => {
  const key = target.closest('button');
  if (!key) return;
  if (key.dataset.key) pressKey(key.dataset.key);
  else if (brush === undefined) enter(Number(key.value) + 1);
  else brush = Number(key.value);
  draw();
  grid.focus(cursor);
};

/** The cells of one pasted row. Between commas or tabs, an empty field is a blank. */
function cellsIn(line, puzzle) {
  if (/[,;\t]/.test(line)) return line.split(/[,;\t]/).map((field) => field.trim());
  if (hasLongNumbers(puzzle)) return line.split(/[\s|]+/).filter(Boolean);
  return [...(line.length <= puzzle.size ? line : line.replace(/[\s|]/g, ''))];
}

/** A row or a few whole rows go in at the cursor. Anything else is a puzzle or a map, which the daemon reads. */
async function paste(text) {
  const puzzle = draft.current();
  const rows = text.split(/\r?\n/).map((line) => cellsIn(line, puzzle));
  const digits = rows.flat().map((it) => puzzles.digitOf(puzzle, it) || (/^[ .0_-]?$/.test(it) ? 0 : NaN));
  const areRows = digits.length <= puzzle.size || rows.every((row) => row.length === puzzle.size);
  if (areRows && rows.length < puzzle.size && !digits.includes(NaN) && cursor + digits.length <= puzzle.digits.length) {
    draft.change({ ...puzzle, digits: puzzle.digits.toSpliced(cursor, digits.length, ...digits) });
    moveTo(cursor + digits.length);
    draw();
    return grid.focus(cursor);
  }
  const pasted = await requestJson('/api/preview', { method: 'POST', body: text });
  if (pasted.givens) {
    // Regions and rules with no digits yet are waiting for this puzzle.
    const isBare = pasted.regions === null && !pasted.rules && pasted.givens.length === puzzle.digits.length;
    const isAwaited = isBare && !puzzle.digits.some(Boolean);
    return load({ ...puzzles.fromReport(pasted), ...(isAwaited && { regions: puzzle.regions, rules: puzzle.rules }) });
  }
  const fitting = draft.latestOfSize(Math.sqrt(pasted.regions.length));
  load({ ...fitting, regions: puzzles.regionsFrom(pasted.regions) });
}

document.addEventListener('paste', (event) => {
  const text = event.clipboardData.getData('text').replace(/[\r\n]+$/, '');
  if (!text || !byId('editor').checkVisibility() || document.activeElement.matches('input')) return;
  event.preventDefault();
  paste(text).catch((error) => draw(`Nothing was pasted. ${error.message} The Paste tab sends any text as it is.`));
});

function solve() {
  const puzzle = draft.current();
  const areas = puzzles.regionAreas(puzzle);
  const uneven = areas.flatMap((area, it) => (area === puzzle.size ? [] : `${puzzles.regionName(it)} has ${area}`));
  if (uneven.length) {
    brush ??= areas.findIndex((area) => area < puzzle.size);
    return `Each region needs ${puzzle.size} cells, but ${uneven.join(', ')}.`;
  }
  if (puzzles.isEmpty(puzzle)) return 'Type some digits first.';
  sendPuzzle(puzzle);
}

function setBoxes({ target: { value } }) {
  const puzzle = draft.current();
  const isJigsaw = (other) => other.size === puzzle.size && puzzles.boxHeightOf(other) === undefined;
  const painted = draft.latest(isJigsaw)?.regions ?? puzzle.regions;
  draft.change({ ...puzzle, regions: value === 'jigsaw' ? painted : puzzles.boxRegions(puzzle.size, Number(value)) });
  if (value === 'jigsaw') brush ??= 0;
}

function togglePainting() {
  brush = brush === undefined ? 0 : undefined;
  grid.focus(cursor);
}

for (let size = 2; size <= 25; size++) byId('size').add(new Option(`${size}×${size}`, size));
byId('size').onchange = step(({ target }) => void draft.change(draft.latestOfSize(Number(target.value))));
byId('symbols').onchange = step(({ target }) => void draft.change({ ...draft.current(), symbols: target.value }));
byId('rule-list').onchange = step(() => void draft.change(rules.withTicked(draft.current())));
byId('boxes').onchange = step(setBoxes);
byId('paint').onclick = step(togglePainting);
byId('undo').onclick = step(draft.undo);
byId('redo').onclick = step(draft.redo);
byId('clear').onclick = () => load({ ...puzzles.emptyPuzzle(draft.current().size), symbols: draft.current().symbols });
onPress(byId('solve'), step(solve));
draw();
