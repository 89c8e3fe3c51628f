// Hints, a player's own digits, and cages.

const assert = require('node:assert');
const { CLASSIC, DESKTOP, PHONE, eventually, made, test } = require('./support.cjs');

const rowAndColumn = (cell) => [Math.floor(cell / 9) + 1, (cell % 9) + 1];

async function enter(person, row, column, digit) {
  await person.pressCell(row, column);
  await person.press('#pad button', digit);
}

test('a hint gives one digit, and Check marks only the wrong entry', async (person, daemon) => {
  await person.typeGrid(CLASSIC);
  await person.button('Hint');
  await person.sees('#grid-note', /^r\dc\d = \d \(hidden single in box\)\. In box/);
  const [, row, column, digit] = (await person.texts('#grid-note'))[0].match(/r(\d)c(\d) = (\d)/);
  assert.strictEqual(await person.grid(), CLASSIC.replace(/\.+$/, ''));
  assert.deepStrictEqual([await person.count('.shaded'), await person.count(`[data-placed="${digit}"]`)], [9, 1]);
  await person.seesWholeEditor();
  await person.look('hint');

  await enter(person, row, column, String((digit % 9) + 1));
  await person.button('Check');
  await person.sees('#grid-note', new RegExp(`wrong: r${row}c${column}\\.`));
  assert.deepStrictEqual([await person.count('[aria-invalid=true]'), await person.count('.entry[aria-invalid=true]')], [1, 1]);
  await person.look('wrong');
  await enter(person, ...rowAndColumn(CLASSIC.search(/\d/)), '1');
  await person.sees('#grid-note', /is a given/);
  assert.deepStrictEqual(daemon.uploads(), []);

  await person.button('Solve');
  await person.sees('#report h1', /One solution/);
  await person.button('Edit');
  await person.button('My digits');
  await enter(person, row, column, digit);
  await person.button('Check');
  await person.sees('#grid-note', /All right so far: 1 digit/);
  await person.page.reload();
  await eventually(() => person.texts('.entry'), [digit]);
});

test('handwriting is said to be unchecked, and can be entered over the picture', async (person) => {
  await person.pick('Take a photo', [made('handwritten.png')]);
  await person.sees('#report header', /printed puzzle has one solution/);
  await person.sees('#report header', /Handwriting not checked/);
  assert.doesNotMatch((await person.texts('#report')).join(), /Passed/);
  const isSolutionShown = () => person.page.$eval('.filled', (it) => it.checkVisibility({ visibilityProperty: true }));
  assert.strictEqual(await isSolutionShown(), false);
  await person.look('handwriting');
  await person.button('Show the solution');
  await eventually(isSolutionShown);
  await person.button('Enter my digits');
  await eventually(() => person.count('#photo img'), 1);
  await person.seesWholeEditor();
  await enter(person, ...rowAndColumn(CLASSIC.indexOf('.')), CLASSIC.match(/\d/)[0]);
  await person.button('Check');
  await person.sees('#grid-note', /wrong: r1c/);
  await person.look('entering');
  await person.page.goBack();
  await person.button('Enter my digits');
  await eventually(() => person.count('.entry'), 1);
});

test('a killer is drawn, and a wrong sum is corrected', async (person) => {
  await person.choose('size', '4×4');
  await person.button('Cages');
  const sum = async (figures) => {
    for (const figure of figures) await person.press('#pad button', figure);
  };
  await person.drag(person.cell(1, 1), person.cell(1, 4));
  await sum('10');
  const cages = [['7', [2, 1], [2, 2]], ['3', [2, 3], [2, 4]], ['4', [3, 2], [4, 2]], ['6', [3, 1], [4, 1]], ['2', [4, 3]]];
  for (const [figures, ...cells] of cages) {
    for (const cell of cells) await person.pressCell(...cell);
    await sum(figures);
  }
  const drawn = () => person.page.$$eval('#drawing text', (all) => all.map((it) => it.textContent).sort().join(' '));
  await eventually(drawn, '10 2 3 4 6 7');
  await person.seesWholeEditor();
  await person.look('drawing-cages');
  await person.pressCell(4, 1);
  await sum('8');
  await person.sees('#grid-note', /has the sum 8, which cannot be made/);
  await person.button('Solve');
  await person.sees('#report', /cage of r3c1, r4c1 has the sum 8/);
  await person.button('Edit');
  await person.button('Cages');
  await person.pressCell(3, 1);
  await sum('6');
  await person.pressCell(1, 1);
  for (let times = 0; times < 2; times++) await person.button('Erase');
  await eventually(drawn, '2 3 4 6 7');
  await person.button('Solve');
  await person.sees('#report h1', /Several solutions/);
});

test('cages can be drawn with keys', async (person) => {
  await person.button('Cages');
  await person.keys('Space', 'ArrowRight', 'Space', '1', '2', 'ArrowDown', 'Space', '5');
  await person.sees('#grid-note', /sum is 5.*2 cages; 78 cells in none/);
  await person.holding('Control', 'z');
  await person.holding('Control', 'z');
  await person.sees('#grid-note', /1 cage; 79 cells in none/);
}, { devices: [DESKTOP] });

test('a long hint shows that there is more of it', async (person) => {
  await person.typeGrid('4..6..3...1..2..6...8..7..19..8..5...4..5..1......2..75.....6...3..8..4......9..5');
  for (let hints = 0; hints < 20 && !(await person.count('#more-note')); hints++) {
    const before = (await person.texts('#grid-note'))[0];
    await person.button('Hint');
    await eventually(async () => (await person.texts('#grid-note'))[0] !== before);
    const [, digit] = (await person.texts('#grid-note'))[0].match(/^r\dc\d = (\d)/) ?? [];
    if (digit) await person.press('#pad button', digit);
  }
  await person.look('long-hint');
  await person.press('#more-note');
  await eventually(() => person.page.$eval('#grid-note', (note) => note.scrollTop > 10));
}, { devices: [PHONE] });
