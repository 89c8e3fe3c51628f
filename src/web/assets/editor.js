// The Sudoku editor: hands each press, drag and key to the chosen tool, and draws the draft after it.

import { requestReport } from './api.js';
import { cages } from './cages.js';
import * as cursor from './cursor.js';
import { entries, givens } from './digits.js';
import { byId, onPress, setText } from './dom.js';
import * as draft from './draft.js';
import * as grid from './grid.js';
import * as hints from './hints.js';
import * as paste from './paste.js';
import * as puzzles from './puzzle.js';
import { regions, unevenRegions } from './regions.js';
import * as rules from './rules.js';
import { sendPuzzle } from './send.js';

/**
 * @typedef {object} Tool `type`, and the `press` of a key, give a sentence if they have done nothing.
 * @property {Function} keys The keys of the pad.
 * @property {Function} type Takes the name of a key that does not just move.
 * @property {Function} status The line below the grid.
 * @property {Function} [start] Forgets what it was doing.
 * @property {Function} [draws] Whether a stroke on the grid goes to `press` and `drag`, which say if it changed anything.
 * @property {Function} [selection] The cells that it is working on.
 */
const TOOLS = { givens, entries, regions, cages };
/** @type {Tool} */
let tool;
/** `{ tone, text }`, to show in place of the tool's status until the next change. */
let note;
/** Where a drag last was, and whether it has changed anything yet. */
let stroke;
let shownPhoto;

function choose(name) {
  tool = TOOLS[name];
  tool.start?.();
  cursor.moveTo(cursor.cell);
  byId('editor').dataset.tool = name;
  for (const button of byId('tools').querySelectorAll('[value]')) button.ariaPressed = button.value === name;
}

function draw() {
  const puzzle = draft.current();
  const { clashes = [], fault } = rules.draw(puzzle, draw);
  const { wrong, placed, removed, reasons } = hints.marks(puzzle);
  const clashing = new Set([...puzzles.clashes(puzzle), ...clashes, ...wrong]);
  const shaded = new Set([...reasons, ...(tool.selection?.() ?? [])]);
  grid.draw(puzzle, { cursor: cursor.cell, clashing, shaded, placed, removed });
  grid.drawPad(tool.keys(puzzle));
  byId('grid').classList.toggle('drawn-on', Boolean(tool.draws?.()));
  drawOptions(puzzle);
  drawPhoto(puzzle.photo);
  const { tone, text } = note ?? (fault ? { tone: 'error', text: fault } : { text: tool.status(puzzle, clashing) });
  drawNote(tone, text);
  byId('undo').disabled = !draft.canUndo();
  byId('redo').disabled = !draft.canRedo();
  byId('long-numbers').hidden = !puzzles.hasLongNumbers(puzzle);
}

function drawNote(tone, text) {
  if (byId('grid-note').textContent !== text) byId('grid-note').scrollTop = 0;
  setText(byId('grid-note'), text);
  byId('grid-note').className = tone ?? '';
  byId('grid').classList.toggle('lettered', /\bbox [A-Z]\b/.test(text));
  offerRestOfNote();
}

/** A hint that is cut off may look whole, and would then be false. */
function offerRestOfNote() {
  const { scrollTop, clientHeight, scrollHeight } = byId('grid-note');
  byId('more-note').hidden = scrollTop + clientHeight > scrollHeight - 4;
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
}

/** The picture lies under the cells, so that each digit is beside what it was read from. */
async function drawPhoto(photo) {
  if (photo === shownPhoto) return;
  shownPhoto = photo;
  byId('photo').replaceChildren();
  byId('show-photo').hidden = !photo;
  const [job, card] = photo?.split('#') ?? [];
  const report = job && (await requestReport(job).catch(() => undefined));
  const picture = report?.querySelector(card ? `#${card} img` : 'figure img');
  if (picture && photo === shownPhoto) byId('photo').replaceChildren(picture);
}

/** Makes a handler that runs `work` and shows its result. `work` may give a note, or the sentence of a warning. */
const step = (work) => (event) => {
  const { size } = draft.current();
  const said = work(event);
  note = typeof said === 'string' ? { tone: 'warning', text: said } : said;
  // A tool that stayed on would change the new grid at the first press.
  if (size !== draft.current().size && tool.draws) choose('givens');
  if (size !== draft.current().size) cursor.moveTo(0);
  draw();
};

/** Like `step`, for a change that ends a run of typing. */
const change = (work) =>
  step((event) => {
    cursor.moveTo(cursor.cell);
    work(event);
  });

/** Replaces the whole grid. The old one is one step of undo away. */
function load(loaded, { toolName = 'givens', remark } = {}) {
  const [old, puzzle] = [draft.current(), { ...puzzles.emptyPuzzle(loaded.size), ...loaded }];
  const isLost = (part) => ![puzzle, puzzles.emptyPuzzle(old.size)].some((it) => String(it[part]) === String(old[part]));
  const remarks = [
    remark,
    puzzle.hasDoubtfulWalls && 'Check the walls at the marked cells. To move a cell, choose a letter and paint it.',
    ['digits', 'entries', 'regions', 'rules'].some(isLost) && 'Undo brings back the grid that was here.',
  ].filter(Boolean);
  draft.change(puzzle);
  choose(puzzle.hasDoubtfulWalls ? 'regions' : toolName);
  cursor.moveTo(puzzle.doubtful[0] ?? 0);
  note = remarks.length ? { text: remarks.join(' ') } : undefined;
  draw();
  grid.focus(cursor.cell);
  byId('workspace').scrollIntoView({ block: 'nearest' });
}

/** Like `load`, but a player who is already at work on that puzzle keeps their digits. */
export function open(puzzle, toolName) {
  const own = draft.current();
  const isSame = ['digits', 'regions', 'rules', 'photo'].every((part) => String(own[part]) === String(puzzle[part]));
  load(isSame && own.entries.some(Boolean) ? { ...puzzle, entries: own.entries } : puzzle, { toolName });
}

/** Makes the same change to the draft that a mend has made to a puzzle, if the draft is that puzzle. */
export function followMend(puzzle, digits) {
  const own = draft.current();
  // Any two killers with no givens have the same digits.
  const isThatPuzzle = String(own.digits) === String(puzzle.digits) && (own.digits.some(Boolean) || draft.wasSent(own));
  if (!isThatPuzzle) return;
  change(() => draft.change(puzzles.withDigits(own, 'digits', [...digits.entries()])))();
}

byId('grid').onkeydown = (event) => {
  const { key } = event;
  const target = cursor.targetOf(key);
  const isUsed = target !== undefined || key.length === 1 || ['Enter', 'Backspace', 'Delete'].includes(key);
  if (event.ctrlKey || event.metaKey || event.altKey || !isUsed) return;
  event.preventDefault();
  step(() => (target === undefined ? tool.type(key) : cursor.moveTo(target)))();
  grid.focus(cursor.cell);
  grid.reveal(cursor.cell);
};

byId('editor').onkeydown = (event) => {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  if (key !== 'z' && key !== 'y') return;
  event.preventDefault();
  change(key === 'y' || event.shiftKey ? draft.redo : draft.undo)();
  grid.focus(cursor.cell);
};

/** A quick drag sends few events, so the cells between two of them count too. */
function dragTo({ clientX: x, clientY: y }) {
  const points = Math.ceil(Math.hypot(x - stroke.x, y - stroke.y) / 4) || 1;
  for (let point = 1; point <= points; point++) {
    const between = (from, to) => from + ((to - from) * point) / points;
    const cell = grid.cellAt(between(stroke.x, x), between(stroke.y, y));
    if (cell < 0 || cell === cursor.cell) continue;
    cursor.moveTo(cell);
    stroke.hasStep = tool.drag(cell, { amends: stroke.hasStep }) || stroke.hasStep;
  }
  Object.assign(stroke, { x, y });
}

byId('grid').onpointerdown = ({ clientX: x, clientY: y, button, isPrimary }) => {
  const cell = grid.cellAt(x, y);
  cursor.moveTo(cell);
  stroke = tool.draws?.() && cell >= 0 && button === 0 && isPrimary ? { x, y, hasStep: tool.press(cell) } : undefined;
  // A hint stays while the player looks around the grid.
  if (note?.tone !== 'hint') note = undefined;
  draw();
};
byId('grid').onpointermove = (event) => stroke && event.buttons && step(dragTo)(event);
addEventListener('pointerup', () => {
  if (stroke) grid.focus(cursor.cell);
  stroke = undefined;
});

byId('pad').onclick = ({ target }) => {
  const key = tool.keys(draft.current())[target.closest('button')?.value];
  if (key) step(key.press)();
  grid.focus(cursor.cell);
};

async function pasteText(text) {
  const puzzle = draft.current();
  const block = paste.blockIn(text, puzzle);
  if (!block) return paste.wholeGrid(text).then((pasted) => load(pasted.puzzle, pasted));
  const cells = paste.placed(block, cursor.cell, puzzle);
  change(() => {
    draft.change(puzzles.withDigits(puzzle, tool.layer ?? 'digits', cells));
    cursor.moveTo(cells.at(-1)[0] + 1);
  })();
  grid.focus(cursor.cell);
}

document.addEventListener('paste', (event) => {
  const text = event.clipboardData.getData('text').replace(/[\r\n]+$/, '');
  if (!text || !byId('editor').checkVisibility() || document.activeElement.matches('input')) return;
  event.preventDefault();
  const advice = (error) => (error.status ? ' The Paste tab sends any text as it is.' : '');
  pasteText(text).catch(step((error) => `Nothing was pasted. ${error.message}${advice(error)}`));
});

/** Makes a handler that runs `work` if the grid is a puzzle, and else says what it lacks. */
const ifReady = (work) =>
  step(() => {
    const puzzle = draft.current();
    const uneven = unevenRegions(puzzle);
    if (uneven && tool !== regions) choose('regions');
    if (uneven) return { tone: 'error', text: uneven };
    if (puzzles.isEmpty(puzzle)) return 'Type the givens first.';
    if (tool.draws) choose('givens');
    work(puzzle);
  });

/** Whoever asks for help goes on with digits of their own. */
const help = (ask) =>
  ifReady(async () => {
    const said = await ask().catch((error) => ({ tone: 'error', text: error.message, isRefusal: true }));
    if (said && !said.isRefusal) choose('entries');
    step(() => said)();
    grid.focus(cursor.cell);
  });

function setBoxes({ target: { value } }) {
  const puzzle = draft.current();
  const isJigsaw = (other) => other.size === puzzle.size && puzzles.boxHeightOf(other) === undefined;
  const painted = draft.latest(isJigsaw)?.regions ?? puzzle.regions;
  draft.change({ ...puzzle, regions: value === 'jigsaw' ? painted : puzzles.boxRegions(puzzle.size, Number(value)) });
  if (value === 'jigsaw' || tool === regions) choose(value === 'jigsaw' ? 'regions' : 'givens');
}

for (let size = 2; size <= 25; size++) byId('size').add(new Option(`${size}×${size}`, size));
byId('size').onchange = change(({ target }) => draft.change(draft.latestOfSize(Number(target.value))));
byId('symbols').onchange = change(({ target }) => draft.change({ ...draft.current(), symbols: target.value }));
byId('rule-list').onchange = change(() => draft.change(rules.withTicked(draft.current())));
byId('boxes').onchange = change(setBoxes);
for (const button of byId('tools').querySelectorAll('[value]')) {
  button.onclick = change(() => (choose(button.value), grid.focus(cursor.cell)));
}
byId('show-photo').onclick = ({ target }) => (target.ariaPressed = target.ariaPressed !== 'true');
byId('grid-note').onscroll = offerRestOfNote;
byId('more-note').onclick = () => byId('grid-note').scrollBy(0, (byId('grid-note').clientHeight * 2) / 3);
byId('undo').onclick = change(draft.undo);
byId('redo').onclick = change(draft.redo);
byId('clear').onclick = () => load({ ...puzzles.emptyPuzzle(draft.current().size), symbols: draft.current().symbols });
byId('hint').onclick = help(hints.hint);
byId('check').onclick = help(hints.check);
onPress(byId('solve'), ifReady(sendPuzzle));
choose(draft.current().entries.some(Boolean) ? 'entries' : 'givens');
draw();
