// The grid to type in, and to paint regions on.

const $ = (id) => document.getElementById(id);
const SYMBOLS = '123456789ABCDEFGHIJKLMNOP';
const letter = (region) => String.fromCharCode(65 + region);
let size, regions, cells;

function standardRegions() {
  let height = Math.floor(Math.sqrt(size));
  while (size % height) height--;
  const region = (cell) => Math.floor(cell / size / height) * height + Math.floor((cell % size) / (size / height));
  return Array.from({ length: size * size }, (_, cell) => region(cell));
}

function tint(element, region) {
  element.style.setProperty('--hue', (region * 137.5) % 360);
}

function drawRegions() {
  const painting = $('paint').checked;
  $('cells').classList.toggle('painting', painting);
  $('palette').hidden = !painting;
  cells.forEach((input, cell) => {
    input.classList.toggle('top', cell >= size && regions[cell] !== regions[cell - size]);
    input.classList.toggle('left', cell % size > 0 && regions[cell] !== regions[cell - 1]);
    input.readOnly = painting;
    input.placeholder = painting ? letter(regions[cell]) : '';
    input.ariaLabel = `Row ${Math.floor(cell / size) + 1}, column ${(cell % size) + 1}, region ${letter(regions[cell])}`;
    tint(input, regions[cell]);
  });
}

function paint(cell, region = Number($('palette').querySelector(':checked').value)) {
  regions[cell] = region;
  drawRegions();
}

function makeCell(cell) {
  const input = Object.assign(document.createElement('input'), { autocomplete: 'off', inputMode: size > 9 ? 'text' : 'numeric', tabIndex: cell ? -1 : 0 });
  // Tab leaves the grid in one step; the arrows move inside it.
  input.onfocus = () => {
    cells.forEach((other) => (other.tabIndex = other === input ? 0 : -1));
    input.select();
  };
  input.oninput = () => {
    // The new digit is the one before the caret, which may be on either side of the old one.
    const typed = input.value.slice(0, input.selectionStart).slice(-1).toUpperCase();
    input.value = SYMBOLS.slice(0, size).includes(typed) ? typed : '';
    input.classList.remove('doubtful');
    if (typed) cells[cell + 1]?.focus();
  };
  input.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -size, ArrowDown: size }[event.key];
    const region = event.key.length === 1 ? event.key.toUpperCase().charCodeAt(0) - 65 : -1;
    if (step) cells[cell + step]?.focus();
    else if (input.readOnly && event.key === ' ') paint(cell);
    else if (input.readOnly && region >= 0 && region < size) paint(cell, region);
    else return;
    event.preventDefault();
  };
  // A handler that returns false cancels the event, and the cell would then not get the focus.
  input.onpointerdown = input.onpointerenter = (event) => {
    if (input.readOnly && event.buttons) paint(cell);
  };
  return input;
}

function makeSwatch(region) {
  const label = document.createElement('label');
  label.append(Object.assign(document.createElement('input'), { type: 'radio', name: 'region', value: region, checked: region === 0 }), letter(region));
  tint(label, region);
  return label;
}

/** `givens` and `map` are strings as reports spell them; `doubtful` lists cells. */
export function load({ givens, map, doubtful = [], picture }) {
  size = Math.sqrt(givens.length);
  regions = map ? [...map].map((label) => label.charCodeAt(0) - 65) : standardRegions();
  cells = [...givens].map((symbol, cell) => Object.assign(makeCell(cell), { value: symbol.replace('.', '') }));
  doubtful.forEach((cell) => cells[cell]?.classList.add('doubtful'));
  $('size').value = size;
  $('cells').style.setProperty('--size', size);
  $('cells').replaceChildren(...cells);
  $('palette').replaceChildren(...Array.from({ length: size }, (_, region) => makeSwatch(region)));
  $('original').replaceChildren(...(picture ? [picture] : []));
  drawRegions();
  if (picture || doubtful.length) cells[doubtful[0] ?? 0]?.focus();
}

/** The puzzle as a file's text, and its map unless the regions are the usual ones. */
export function read() {
  const rows = (symbols) => symbols.join('').replace(new RegExp(`.{${size}}`, 'g'), '$&\n');
  const isStandard = String(regions) === String(standardRegions());
  return { text: rows(cells.map((input) => input.value || '.')), map: isStandard ? '' : rows(regions.map(letter)) };
}

const clear = () => load({ givens: '.'.repeat($('size').value ** 2) });
for (let side = 2; side <= 25; side++) $('size').add(new Option(`${side} × ${side}`, side, side === 9, side === 9));
$('size').onchange = $('clear').onclick = clear;
$('paint').onchange = drawRegions;
clear();
