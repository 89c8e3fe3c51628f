// The editor. These tests run in Firefox too.

const assert = require('node:assert');
const { CLASSIC, DESKTOP, JIGSAW, JIGSAW_MAP, eventually, sample, test } = require('./support.cjs');

const onDesktop = { devices: [DESKTOP] };
const trimmed = (cells) => cells.replace(/\.+$/, '');

test('the pad fills, skips and erases, and clashes are marked', async (person) => {
  await person.pressCell(1, 2);
  for (const key of ['5', '3', 'Skip', '8', 'Erase', '5']) await person.press('#pad button', key);
  await eventually(person.grid, '.53.5');
  assert.deepStrictEqual(await person.texts('[aria-invalid=true]'), ['5', '5']);
  await person.sees('#grid-note', /3 givens, of which 2 clash/);
  await person.seesWholeEditor();
  await person.look('typing');
  await person.pressCell(1, 2);
  await person.button('Erase');
  await eventually(person.grid, '..3.5');
  await person.pressCell(1, 4);
  await person.button('Erase');
  assert.strictEqual(await person.grid(), '..3.5');
  assert.strictEqual(await person.count('[aria-invalid=true]'), 0);
});

test('keys do what the help says, and none spoils a given', async (person, daemon) => {
  await person.sees('#help', /Space skips a cell/);
  await person.typeGrid('538');
  await person.keys('Backspace', '4');
  assert.strictEqual(await person.grid(), '534');

  const { x, y } = await person.find(person.cell(1, 1));
  await person.page.mouse.click(x - 15, y);
  await person.type('7q');
  await person.sees('#grid-note', /“q” is no digit/);
  assert.strictEqual(await person.grid(), '734');
  await person.type(' 0.9');
  assert.strictEqual(await person.grid(), '73..9');

  await person.keys('Enter');
  await person.type('123456789');
  await person.keys('Enter', '4', 'ArrowUp', 'Delete', 'Backspace');
  assert.strictEqual(await person.grid(), '73..9....1.34567894');
  assert.deepStrictEqual(daemon.uploads(), []);
}, onDesktop);

test('no work is lost to Tab, another size, Clear or a reload', async (person) => {
  await person.typeGrid('123');
  await person.keys('Tab', '4');
  assert.strictEqual(await person.grid(), '123');
  await person.choose('size', '6×6');
  assert.strictEqual(await person.count('#grid [role=gridcell]'), 36);
  await person.choose('size', '9×9');
  assert.strictEqual(await person.grid(), '123');

  await person.button('Clear');
  await eventually(person.grid, '');
  await person.page.reload();
  await person.button('Undo');
  await eventually(person.grid, '123');
  await person.typeGrid('9');
  await person.page.reload();
  await eventually(person.grid, '923');
  await person.pressCell(5, 5);
  await person.holding('Control', 'z');
  assert.strictEqual(await person.grid(), '123');
  await person.button('Redo');
  await eventually(person.grid, '923');
});

test('a second tab does not write over the first', async (person, daemon) => {
  const second = await person.inNewTab(`http://${daemon.address}/`);
  await person.page.bringToFront();
  await person.typeGrid('123');
  await second.page.bringToFront();
  await second.typeGrid('9');
  const third = await person.inNewTab(`http://${daemon.address}/`);
  await third.button('Undo');
  await third.button('Undo');
  await eventually(third.grid, '123');
}, onDesktop);

test('a pasted puzzle, map or row fills the grid', async (person) => {
  await person.paste(sample('jigsaw.boxmap.txt'));
  await eventually(person.regions, JIGSAW_MAP);
  await person.paste(JIGSAW, 5);
  await eventually(person.grid, trimmed(JIGSAW));
  assert.strictEqual(await person.regions(), JIGSAW_MAP);
  await person.choose('boxes', 'jigsaw');
  assert.strictEqual(await person.regions(), JIGSAW_MAP);
  await person.paste(CLASSIC.slice(1));
  await person.sees('#grid-note', /Nothing was pasted.*80/);
  await person.button('Clear');
  await person.paste('1,2,,4', 2);
  await eventually(person.grid, '.........12.4');
  await person.paste('5\t\t6\n\t7\t\n8\t\t9\n', 1, 7);
  await eventually(person.grid, '......5.612.4...7.......8.9');
  await person.paste('1\t2\n3\t4', 1, 9);
  await person.sees('#grid-note', /Nothing was pasted.*do not fit/);
  await person.paste(`My puzzle:\n${CLASSIC}\n\n${sample('classic.txt')}`);
  await eventually(person.grid, trimmed(CLASSIC));
  assert.strictEqual(await person.count('#grid-note.error, #grid-note.warning'), 0);
}, onDesktop);

test('a 16x16 takes long numbers, or other symbols', async (person) => {
  await person.choose('size', '16×16');
  await person.typeGrid('12 1 2 17.10');
  assert.strictEqual(await person.grid(' '), '12 1 2 1 7 . 10');
  await person.button('Undo');
  await eventually(() => person.grid(' '), '12 1 2 1 7');
  await person.look('sixteen');
  await person.choose('symbols', '0–F');
  await person.typeGrid('0f');
  assert.strictEqual(await person.grid(' '), '0 F 1 0 6');
});

test('a drag paints, and a slip in painting is named before anything is sent', async (person, daemon) => {
  await person.typeGrid('1');
  await person.button('Paint');
  await person.press('#pad button', 'B');
  await person.drag(person.cell(2, 1), person.cell(2, 9));
  await eventually(async () => (await person.regions()).slice(9, 18), 'BBBBBBBBB');
  assert.deepStrictEqual((await person.texts('#pad small')).slice(0, 4), ['6/9', '15/9', '6/9', '9/9']);
  await person.look('painting');
  await person.button('Solve');
  await person.sees('#grid-note', /A has 6, B has 15, C has 6/);
  assert.deepStrictEqual(daemon.uploads(), []);
  await person.button('Undo');
  await eventually(async () => (await person.regions()).slice(9, 18), 'AAABBBCCC');
});

test('a jigsaw is corrected in its digits, and an old job does not wipe the draft', async (person) => {
  const blank = JIGSAW.indexOf('.');
  const mistyped = [...JIGSAW].with(blank, JIGSAW.match(/\d/)[0]).join('');
  await person.typeGrid(mistyped);
  await person.button('Paint');
  await person.typeGrid(JIGSAW_MAP.toLowerCase());
  await person.button('Solve');
  await person.sees('#report h1', /Givens clash/);

  await person.button('Edit');
  await person.pressCell(1, blank + 1);
  await person.button('Erase');
  await eventually(person.grid, trimmed(JIGSAW));
  assert.strictEqual(await person.regions(), JIGSAW_MAP);
  await person.button('Solve');
  await person.sees('#report h1', /One solution/);

  await person.press('#back');
  await eventually(() => person.count('#jobs li'), 2);
  await person.look('home');
  await person.press('#jobs a', 'Failed');
  await person.button('Edit');
  await person.sees('#grid-note', /Undo brings back/);
  assert.strictEqual(await person.grid(), trimmed(mistyped));
  await person.button('Undo');
  await eventually(person.grid, trimmed(JIGSAW));
});

test('a ticked rule is drawn, marks its clashes, and is solved with', async (person) => {
  await person.choose('size', '4×4');
  await person.typeGrid('12.......3.....1');
  await person.press('#rules summary');
  await person.press('#rule-list label', 'Diagonals');
  await eventually(() => person.texts('[aria-invalid=true]'), ['1', '1']);
  assert((await person.page.$$eval('#drawing svg *', (all) => all.length)) > 0);
  await person.look('diagonals');
  await person.pressCell(4, 4);
  await person.button('Erase');
  await person.button('Solve');
  await person.sees('#report h1', /One solution/);
  await person.sees('#report', /diagonal/);
  await person.button('Edit');
  await person.sees('#rule-names', /Diagonals/);
});

test('rows can be typed with Space and Enter, and no key goes past the end', async (person) => {
  const rows = CLASSIC.replaceAll('.', ' ').match(/.{9}/g);
  for (const typed of [rows, rows.map((row) => row.trimEnd())]) {
    await person.button('Clear');
    await person.typeGrid(`${typed.join('\n')}\n77`);
    assert.strictEqual(await person.grid(), trimmed(CLASSIC));
    await person.sees('#grid-note', /That was the last cell/);
  }
}, onDesktop);

test('a second press on Solve changes nothing', async (person, daemon) => {
  await person.typeGrid(`6${CLASSIC.slice(1, -1)}`);
  const typed = await person.grid();
  // First the answer comes between the presses, and then the notice that it has not.
  await person.pressTwice('#solve', 120);
  await person.sees('#report h1', /Givens clash/);
  await person.press('#back');
  await daemon.stop();
  const place = await person.find('#solve');
  await person.pressTwice('#solve', 120);
  await person.sees('#sendings', /Trying again/);
  await person.sees('#alarm', /does not answer/);
  assert(Math.abs((await person.find('#solve')).y - place.y) < 2);
  assert.strictEqual(await person.grid(), typed);
  assert.deepStrictEqual(daemon.uploads(), ['typed.txt']);
});

test('a pasted puzzle has nothing of the one before, and Paint ends with its grid', async (person) => {
  await person.paste(`# Variant: killer=45:r1c1r1c2r1c3r1c4r1c5r1c6r1c7r1c8r1c9\n${'.'.repeat(81)}`);
  await person.sees('#rule-names', /killer/);
  await person.paste(CLASSIC);
  await person.sees('#rule-names', /none/);
  await person.choose('size', '6×6');
  await person.button('Paint');
  await person.press('#pad button', 'B');
  await person.choose('size', '9×9');
  const regions = await person.regions();
  await person.pressCell(9, 9);
  assert.deepStrictEqual([await person.regions(), await person.texts('#tools [aria-pressed=true]')], [regions, ['Givens']]);
}, onDesktop);
