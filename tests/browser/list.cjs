// The list of jobs, and what the page says about the daemon.

const assert = require('node:assert');
const fs = require('node:fs');
const { CLASSIC, DESKTOP, eventually, made, sample, sleep, test } = require('./support.cjs');

const onDesktop = { devices: [DESKTOP] };

/** Moves a folder of puzzles in. Every third one is broken. */
function dropMany(daemon, count) {
  for (let index = 0; index < count; index++) {
    daemon.write(`Week/day-${index}.txt`, index % 3 ? CLASSIC : sample('broken.txt'));
  }
  fs.renameSync(daemon.path('Week'), daemon.path('inbox/Week'));
}

test('the search, the filter and the page are kept in the address', async (person, daemon) => {
  dropMany(daemon, 200);
  daemon.write('inbox/<i>other', CLASSIC);
  await person.sees('#range, #busy', /^1–20 of 201\s*$/);
  await person.press('#search');
  await person.type('<I>');
  await person.sees('#jobs', /^Passed\s+<i>other\s+[^\n]*$/);
  await person.keys('Backspace', 'Backspace', 'Backspace');
  await person.type('week/DAY-1');
  await person.sees('#range', /1–20 of 111/);
  await person.press('#failures');
  await person.sees('#range', /1–20 of 36/);
  await person.button('Older');
  await person.sees('#range', /21–36 of 36/);
  await person.look('list');
  await person.page.reload();
  await person.sees('#range', /21–36 of 36/);
  await person.press('#jobs a');
  await person.sees('#report h1', /Givens clash/);
  await person.press('#back');
  await person.sees('#range', /21–36 of 36/);
  await eventually(() => person.isInView('#jobs a'));
});

test('running jobs come first, and a job whose input is gone is marked', async (person, daemon) => {
  daemon.write('inbox/a.txt', CLASSIC);
  fs.copyFileSync(made('endless.txt'), daemon.path('inbox/z.txt'));
  await person.sees('#jobs', /^Running\s+z.txt[^]*Passed\s+a.txt/);
  fs.rmSync(daemon.path('inbox/a.txt'));
  daemon.write('inbox/b.txt', CLASSIC);
  await person.sees('#jobs', /^Running\s+z.txt[^]*b.txt[^]*a.txt[^]*has left the inbox/);
  assert.strictEqual(await person.count('.gone'), 1);
  await person.find('#range');
  await person.look('running');
  await person.press('#jobs a', 'z.txt');
  await person.sees('#report', /Checking/);
  assert(await person.page.$eval('#report progress', (bar) => bar.position >= 0 && bar.position < 1));
  await person.look('checking');
}, { settings: 'workers = 1' });

test('a slow click on a row is not lost while the list changes', async (person, daemon) => {
  daemon.write('inbox/first.txt', CLASSIC);
  const { x, y } = await person.find('#jobs .good a', 'first.txt');
  await person.page.mouse.move(x, y);
  await person.page.mouse.down();
  dropMany(daemon, 30);
  await sleep(2500);
  await person.page.mouse.up();
  await person.sees('#report', /One solution[^]*first.txt/);
}, onDesktop);

test('the totals are right or have a hint, in a big drop and after a restart', async (person, daemon) => {
  const watch = async (done, allowed) => {
    let line;
    while (!done.test((line = (await person.texts('#range, #busy')).join(' ')))) assert.match(line, allowed);
  };
  await person.sees('#range', /no jobs yet/);
  dropMany(daemon, 3000);
  await watch(/of 3,000 $/, /no jobs yet|Still counting|of 3,000 Still checking/);
  await person.press('#failures');
  await person.sees('#range', /of 1,000/);
  await daemon.stop();
  await daemon.start();
  await person.page.reload();
  // The few files that are being compared with their reports at the moment count as running.
  await watch(/of 1,000 $/, /^ $|of (1,000|9\d\d) Still/);
}, onDesktop);

test('a missing folder and a hanging daemon are told where they can be seen', async (person, daemon) => {
  for (const folder of ['inbox', 'outbox']) {
    await person.find('#range');
    fs.renameSync(daemon.path(folder), daemon.path('away'));
    await person.sees('#alarm', new RegExp(`the ${folder} is gone`));
    assert(await person.isInView('#alarm'));
    await person.look('alarm');
    fs.renameSync(daemon.path('away'), daemon.path(folder));
    await person.sees('#alarm', /^$/);
  }
  daemon.process.kill('SIGSTOP');
  await person.sees('#alarm', /does not answer/);
  daemon.process.kill('SIGCONT');
  await person.sees('#alarm', /^$/);
});

test('that a job is missing is said only while it is', async (person, daemon) => {
  await person.open(`http://${daemon.address}/#job/late.txt`);
  await person.sees('main', /no such job/);
  daemon.write('inbox/late.txt', CLASSIC);
  await person.sees('#report h1', /One solution/);
  await eventually(async () => /no such job/.test(await person.texts('main')), false);
}, onDesktop);

test('several solutions count as a failure, also after a restart, and search takes words', async (person, daemon) => {
  daemon.write('inbox/Sunday Times 12 Ra\u0308tsel.txt', `.....${CLASSIC.slice(5)}`);
  daemon.write('inbox/sound.txt', CLASSIC);
  await person.sees('#range, #busy', /^1–2 of 2\s*$/);
  await person.press('#failures');
  await person.sees('#jobs', /^Not unique\s+Sunday[^\n]*\s+[^\n]*$/);
  await daemon.stop();
  await daemon.start();
  await person.page.reload();
  await person.press('#search');
  await person.type('sunday 12 rät');
  await person.sees('#jobs', /^Not unique/);
  await person.type('x');
  await person.sees('#range', /No job matches/);
}, onDesktop);
