// Sending files, also when things go wrong.

const assert = require('node:assert');
const fs = require('node:fs');
const { CLASSIC, DESKTOP, JIGSAW, JIGSAW_MAP, eventually, made, sample, sleep, test } = require('./support.cjs');

const onDesktop = { devices: [DESKTOP] };

test('a slow upload shows its progress, and can be cancelled', async (person, daemon) => {
  await person.page.emulateNetworkConditions({ upload: 200_000, download: -1, latency: 0 });
  await person.button('Files');
  await person.pick('Choose files', [daemon.write('large.txt', `${CLASSIC}\n`.repeat(100_000))]);
  await eventually(() => person.page.$eval('#sendings progress', ({ value }) => value > 0.01 && value < 1));
  await person.look('sending');
  await person.button('Cancel');
  await eventually(() => fs.readdirSync(daemon.path('inbox')), []);
});

test('a photo that is taken offline is sent later', async (person, daemon) => {
  await person.page.setOfflineMode(true);
  await person.pick('Take a photo', [made('misprint.png')]);
  await person.sees('#sendings', /misprint.png is not sent yet.*Trying again/);
  await person.look('offline');
  await person.page.setOfflineMode(false);
  await person.sees('#report h1', /Givens clash/);
  assert.deepStrictEqual(daemon.uploads(), ['misprint.png']);
});

test('the page opens with no server, and keeps what is not sent yet', async (person, daemon) => {
  await person.page.evaluate(() => navigator.serviceWorker.ready);
  await daemon.stop();
  await person.pick('Take a photo', [made('misprint.png')]);
  await person.sees('#sendings', /Trying again/);
  await person.page.goto('about:blank');
  await person.open(`http://${daemon.address}/`);
  await person.sees('#alarm', /not sent yet are kept/);
  await person.sees('#sendings', /misprint.png is not sent yet/);
  await daemon.start();
  await person.press('#sendings a', 'See the result');
  await person.sees('#report h1', /Givens clash/);
}, onDesktop);

test('a double click makes one job', async (person, daemon) => {
  await person.typeGrid(`6${CLASSIC.slice(1)}`);
  const { x, y } = await person.find('#solve');
  await person.page.mouse.click(x, y, { count: 2 });
  await person.sees('#report h1', /Givens clash/);
  await sleep(500);
  assert.deepStrictEqual(daemon.uploads(), ['typed.txt']);
}, onDesktop);

test('a refused file is named, and the rest are sent', async (person, daemon) => {
  const names = ['.DS_Store', 'a.txt', 'large.txt', '12:30 <b>.txt'];
  await person.button('Files');
  await person.pick('Choose files', names.map((name) => daemon.write(name, CLASSIC.repeat(name === 'large.txt' ? 99 : 1))));
  await person.sees('#sendings', /2 files sent[^]*\.DS_Store was not sent[^]*large.txt was not sent.*max_upload_size/);
  await eventually(() => person.count('#jobs li.good'), 2);
  assert.deepStrictEqual(daemon.uploads(), ['12_30 _b_.txt', 'a.txt']);
  await person.look('refused');
}, { settings: 'max_upload_size = 1000' });

test('a dropped folder is sent with all that it holds', async (person, daemon) => {
  for (let index = 0; index < 120; index++) daemon.write(`book/${index}.txt`, CLASSIC);
  for (const name of ['jigsaw.txt', 'jigsaw.boxmap.txt']) daemon.write(`book/hard/${name}`, sample(name));
  const session = await person.page.createCDPSession();
  const data = { items: [], files: [daemon.path('book')], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, data, x: 300, y: 300 });
  }
  await person.sees('#range', /of 121/);
  assert.deepStrictEqual(daemon.uploads().slice(-2), ['book/hard/jigsaw.boxmap.txt', 'book/hard/jigsaw.txt']);
  await person.sees('#alarm', /^$/);
}, onDesktop);

test('a puzzle and a map that are picked together are a pair', async (person, daemon) => {
  await person.button('Files');
  for (const map of ['regions.boxmap.txt', 'shapes.txt']) {
    await person.pick('Choose files', [daemon.write('Monday.txt', JIGSAW), daemon.write(map, sample('jigsaw.boxmap.txt'))]);
    await person.sees('#report', /One solution[^]*box map .*monday.boxmap.txt/);
    await person.press('#back');
  }
  await person.pick('Choose files', [daemon.path('Monday.txt'), made('shapes.xlsx')]);
  await person.sees('#report', /One solution[^]*box map monday.boxmap.xlsx/);
  await person.press('#back');
  const typo = daemon.write('typo.txt', `B${sample('jigsaw.boxmap.txt').slice(1)}`);
  await person.pick('Choose files', [daemon.path('Monday.txt'), typo]);
  await person.sees('#report', /Not read[^]*monday.boxmap.txt/);
});

test('a pasted map does not stay for the next puzzle, and unsent text outlasts a reload', async (person, daemon) => {
  await person.button('Paste');
  await person.press('#text');
  await person.type(JIGSAW);
  await person.keys('Tab');
  await person.type(JIGSAW_MAP);
  await person.page.reload();
  await person.button('Solve');
  await person.sees('#report h1', /One solution/);
  await person.press('#back');
  await person.press('#text');
  await person.type(CLASSIC);
  await person.button('Solve');
  await person.sees('#report', /One solution[^]*3x3 boxes/);
  assert.deepStrictEqual(daemon.uploads(), ['pasted.boxmap.txt', 'pasted.txt', 'pasted.txt']);
}, onDesktop);

test('a cage file goes with its puzzle, and Edit keeps the cages', async (person, daemon) => {
  const cages = daemon.write('monday.cages.txt', '.ABB\nCADD\nCEE.\nFF..\nA=6 B=7 C=7 D=3 E=5 F=3\n');
  await person.button('Files');
  await person.pick('Choose files', [daemon.write('monday.txt', '1---\n----\n----\n---3\n'), cages]);
  await person.sees('#report', /killer/);
  await person.look('killer');
  await person.button('Edit');
  await person.sees('#rule-names', /killer/);
  await eventually(() => person.page.$$eval('#drawing text', (all) => all.map((it) => it.textContent).sort().join('')), '335677');
  await person.look('cages');
}, onDesktop);
