// The page of one job.

const assert = require('node:assert');
const fs = require('node:fs');
const { CLASSIC, DESKTOP, JIGSAW_MAP, PHONE, eventually, made, test } = require('./support.cjs');

async function sendText(person, text) {
  await person.button('Paste');
  await person.press('#text');
  await person.type(text);
  await person.button('Solve');
}

test('the answer comes first, with the rating, the steps and the downloads', async (person, daemon) => {
  await person.typeGrid(CLASSIC);
  await person.button('Solve');
  await person.sees('#report h1', /One solution/);
  assert((await person.isInView('#report svg')) && (await person.isInView('#actions')));
  await person.sees('.facts', /Clues: 25[^]*Rating: 3.3 \(claiming\)[^]*Band: hard/);
  await person.look('solved');
  assert.strictEqual(await person.count('.more .list li'), 0);
  await person.button('Show the steps');
  await person.sees('.more .list', /^1\. r\dc\d = \d[^]*Solved\./);
  await person.look('steps');
  assert.match(await person.download('JSON', daemon.path('saved')), /"verdict": "unique"/);
});

test('a mend is one press', async (person) => {
  await person.typeGrid(`6${CLASSIC.slice(1)}`);
  await person.button('Solve');
  await person.sees('#report h1', /Givens clash/);
  await person.sees('.finding:has(.advice)', /2 mends fit/);
  assert(await person.isInView('.mends button'));
  assert.strictEqual(await person.count('.mends .primary'), 0);
  await person.look('clash');
  await person.button('Change r1c1 from 6 to 5');
  await person.sees('#report h1', /One solution/);
  await person.sees('#report header', /givens were changed.*r1c1 from 6 to 5/);
  await person.look('mended');
  await person.sees('.about', /^mended.txt /);
  await person.press('#back');
  await eventually(person.grid, CLASSIC.replace(/\.+$/, ''));
  await eventually(() => person.count('#jobs li'), 2);
  assert.doesNotMatch((await person.texts('#jobs')).join(), /web\//);
});

test('several solutions do not look like a pass', async (person) => {
  await person.typeGrid(`.....${CLASSIC.slice(5)}`);
  await person.button('Solve');
  await person.sees('#report .outcome.warning', /Several solutions/);
  assert.doesNotMatch((await person.texts('#report')).join(), /Passed/);
  assert.strictEqual(await person.count('#report svg'), 2);
  await person.look('several');
  await person.press('#back');
  await person.sees('#jobs li.warning', /Not unique/);
  await person.press('#jobs a');
  await person.button('Add ');
  await person.sees('#report h1', /One solution/);
});

test('a rule that is only named is not verified, and the page says what to do', async (person) => {
  await sendText(person, `# Anti-knight special\n${CLASSIC}`);
  await person.sees('#report h1', /Not verified/);
  await person.sees('.finding', /does not obey antiknight[^]*under Extra rules choose antiknight/);
  assert.doesNotMatch((await person.texts('#report')).join(), /Passed|--accept-unverified/);
  assert.strictEqual(await person.count('.mends button'), 0);
  await person.look('unverified');
  await person.button('It is right as read');
  await person.sees('#report h1', /One solution/);
});

test('a photo stays through two corrections', async (person, daemon) => {
  await person.pick('Take a photo', [made('misprint.png')]);
  await person.sees('#report h1', /Givens clash/);
  await person.pick('Take it again', [made('misprint.png')]);
  await eventually(daemon.uploads.bind(daemon), ['misprint.png', 'misprint.png']);
  await person.sees('#sendings', /^$/);
  await person.sees('#report h1', /Givens clash/);
  await person.look('photo');
  const [reading, picture] = [await person.find('.lone svg.grid'), await person.find('.lone .picture')];
  assert(Math.abs(reading.y - picture.y) < 400 && (await person.page.$eval('.picture', (it) => it.clientWidth > 250)));
  await person.press('.enlarge');
  await eventually(() => person.page.$eval('#zoom img', (it) => it.clientWidth > 600));
  await person.look('enlarged');
  await person.button('Close');
  for (const [digit, headline] of [['3', /Givens clash/], ['5', /One solution/]]) {
    await person.button('Edit');
    await eventually(() => person.page.$eval('#photo img', (image) => image.naturalWidth > 300));
    await person.look('correcting');
    await person.pressCell(1, 1);
    await person.press('#pad button', digit);
    await person.button('Solve');
    await person.sees('#report h1', headline);
  }
});

test('a doubt about a photo is on the first screen, and the answer is one press away', async (person) => {
  await person.pick('Take a photo', [made('doubtful.png')]);
  await person.sees('.finding', /Please check/);
  assert((await person.isInView('.finding')) && (await person.isInView('.choices')));
  await person.look('doubt');
  await person.button('Show the solution');
  await person.sees('figcaption', /^The solution/);
});

test('a doubtful wall of a photo can be repainted', async (person) => {
  await person.pick('Take a photo', [made('faint-wall.png')]);
  await person.sees('.finding', /Please check these walls/);
  await person.button('Edit');
  await person.sees('#grid-note', /Check the walls/);
  assert.strictEqual(await person.regions(), JIGSAW_MAP);
  assert.strictEqual(await person.count('#grid .doubtful'), 2);
  await person.look('walls');
  await person.seesWholeEditor();
  assert.match(await person.page.$eval('#grid .doubtful', (it) => getComputedStyle(it).backgroundImage), /gradient/);
  await person.drag(person.cell(8, 5), person.cell(2, 5));
  assert.strictEqual(await person.regions(), JIGSAW_MAP);
  for (const region of ['I', JIGSAW_MAP[0]]) {
    await person.press('#pad button', region);
    await person.pressCell(1, 1);
    await eventually(person.regions, region + JIGSAW_MAP.slice(1));
  }
  await person.button('Solve');
  await person.sees('#report h1', /One solution/);
  assert.strictEqual(await person.count('.finding'), 0);
});

test('a small collection has its solutions drawn, and its faults can be edited', async (person, daemon) => {
  const lines = fs.readFileSync(made('collection.txt'), 'utf8').split('\n').slice(0, 3);
  await person.button('Files');
  await person.look('files');
  await person.pick('Choose files', [daemon.write('week.txt', [...lines, `6${CLASSIC.slice(1)}`].join('\n'))]);
  await person.sees('#report h1', /1 of 4 puzzles needs attention/);
  assert.deepStrictEqual(await person.texts('figure:has(.filled) figcaption'), ['Line 1\nEdit', 'Line 2\nEdit', 'Line 3\nEdit']);
  assert(await person.isInView('#actions'));
  await person.look('collection');
  await person.press('.problem button', 'Edit');
  await eventually(person.grid, `6${CLASSIC.slice(1)}`);
});

test('advice can be followed on the page', async (person) => {
  await sendText(person, fs.readFileSync(made('turned.txt'), 'utf8'));
  await person.sees('#report', /press Edit, and set Boxes to 3x2/);
  assert.doesNotMatch((await person.texts('#report')).join(), /--boxes/);
  await person.button('Edit');
  await person.choose('boxes', '3x2');
  await person.button('Solve');
  await person.sees('#report h1', /One solution/);
}, { devices: [DESKTOP] });

test('a text that could not be read comes back to be corrected', async (person) => {
  await sendText(person, CLASSIC.slice(0, -1));
  await person.sees('#report h1', /Not read/);
  await person.look('unread');
  await person.press('#back');
  await person.press('#text');
  await person.type('not sent yet');
  await person.press('#jobs a');
  await person.button('Edit');
  await person.press('#text');
  await person.holding('Control', 'End');
  await person.type(CLASSIC.at(-1));
  await person.look('paste');
  await person.button('Solve');
  await person.sees('#report h1', /One solution/);
  await person.press('#back');
  await person.button('Bring back my text');
  await eventually(() => person.page.$eval('#text', (box) => box.value), 'not sent yet');
});

test('a collection offers its good puzzles', async (person, daemon) => {
  const good = `# mine\n${CLASSIC}\n${[...CLASSIC].reverse().join('')}\n`;
  await sendText(person, `${good}6${CLASSIC.slice(1)}\n`);
  await person.sees('#report h1', /1 of 3 puzzles/);
  assert(await person.isInView('.clean a'));
  await person.look('clean');
  assert.strictEqual(await person.download('Download the 2 good puzzles', daemon.path('saved')), good);
});

test('a book tells its page, shows the evidence for a wrong answer, and keeps the place', async (person) => {
  await person.button('Files');
  await person.pick('Choose files', [made('book.pdf')]);
  await person.sees('#report', /Page \d+ of 12/);
  await person.sees('#report h1', /1 of 28 puzzles needs attention/);
  await person.sees('.problem', /puzzle 6[^]*In the answer, r1c1 has \d where \d is right/);
  const marks = await person.page.$$eval('.problem :is(.marks, .picture path)', (all) => all.map((it) => it.getAttribute('d')));
  assert(marks.length === 2 && marks[0] && marks[0] === marks[1]);
  await person.find('.problem .picture');
  await person.look('book');
  await person.press('.problem button', 'Edit');
  await eventually(() => person.count('#photo img'), 1);
  await person.page.goBack();

  await person.button('28 grids');
  await person.press('.solutions figure:nth-child(20) button');
  await person.sees('#grid-note', /givens|Undo/);
  await person.page.goBack();
  await eventually(() => person.isInView('.solutions figure:nth-child(20) button'));
  await person.look('book-grids');
}, { devices: [PHONE] });

test('duplicates have a heading, and times are local', async (person) => {
  await sendText(person, `${CLASSIC}\n${CLASSIC}\n`);
  await person.sees('#report h2', /^Duplicates/);
  assert.doesNotMatch((await person.texts('#report')).join(), /UTC|\dZ|web\/|daemon|unique/);
}, { devices: [DESKTOP] });
