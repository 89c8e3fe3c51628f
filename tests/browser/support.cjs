// A daemon in a scratch folder, and a person at a browser. The person only clicks, taps, drags and presses keys.
// `tests/binary/daemon/browser.rs` runs these tests, and sets SUDOKUD, SAMPLES and BROWSER.

const assert = require('node:assert');
const { execFileSync, spawn } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const nodeTest = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const puppeteer = require('puppeteer-core');

/** How long a test waits before it fails. No test depends on being quicker than this. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 40_000);
const DESKTOP = { name: 'desktop', viewport: { width: 1280, height: 800 } };
const PHONE = { name: 'phone', viewport: { width: 360, height: 640, hasTouch: true, isMobile: true } };
const isFirefox = process.env.BROWSER === 'firefox';

const sample = (name) => fs.readFileSync(path.join(__dirname, '../../inbox', name), 'utf8');
const oneLine = (text) => text.replaceAll('\n', '').replaceAll('-', '.');

/** Waits until `read` gives the expected value, or a text that matches the expected pattern. */
async function eventually(read, expected = true) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      const actual = await read();
      return expected instanceof RegExp ? assert.match(actual, expected) : assert.deepStrictEqual(actual, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(40);
  }
}

class Daemon {
  root = fs.mkdtempSync(path.join(os.tmpdir(), 'sudokud-'));
  address = '127.0.0.1:0';

  constructor(settings) {
    this.write('sudokud.toml', `grace = 0.1\n${settings}`);
    fs.mkdirSync(this.path('inbox'));
  }

  path = (name) => path.join(this.root, name);

  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
    return this.path(name);
  }

  /** The names of the files that have been uploaded. */
  uploads() {
    const entries = fs.readdirSync(this.path('inbox'), { recursive: true });
    const files = entries.filter((it) => it.startsWith('web/') && fs.statSync(this.path(`inbox/${it}`)).isFile());
    return files.map((file) => file.split('/').slice(2).join('/')).sort();
  }

  /** A second start keeps the address of the first. */
  async start() {
    const args = ['watch', '--config', 'sudokud.toml', '--listen', this.address];
    this.process = spawn(process.env.SUDOKUD, args, { cwd: this.root, stdio: ['ignore', 'ignore', 'pipe'] });
    let log = '';
    this.process.stderr.on('data', (part) => (log += log.length < 10_000 ? part : ''));
    await eventually(() => log, /address=\S+\n/);
    this.address = log.match(/address=(\S+)/)[1];
    return this;
  }

  async stop() {
    const ended = new Promise((resolve) => this.process.once('exit', resolve));
    if (this.process.kill('SIGKILL')) await ended;
  }
}

/** A target is a CSS selector, and `words` choose the first visible match that holds them. */
class Person {
  constructor(page, device) {
    Object.assign(this, { page, hasTouch: device === PHONE });
  }

  async open(url) {
    await this.page.goto(url);
    await this.page.waitForSelector('#grid [role=gridcell]');
  }

  async inNewTab(url) {
    const person = new Person(await this.page.browserContext().newPage(), DESKTOP);
    await person.open(url);
    return person;
  }

  /** Scrolls to the target as a person would, and gives its middle. */
  async find(target, words = '') {
    let point;
    const locate = (nodes, words) => {
      const node = nodes.find((it) => it.checkVisibility() && it.textContent.includes(words));
      node?.scrollIntoView({ block: 'nearest' });
      // The notices stay at the top of the screen.
      const covered = document.getElementById('notices').getBoundingClientRect().bottom - node?.getBoundingClientRect().top;
      if (covered > 0 && !node.closest('#notices, dialog')) scrollBy(0, -covered);
      const box = node?.getBoundingClientRect();
      return box && { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    };
    await eventually(async () => {
      point = await this.page.$$eval(target, locate, words);
      return Boolean(point) || `no ${target} ${words}`;
    });
    return point;
  }

  async press(target, words) {
    const { x, y } = await this.find(target, words);
    // Nobody aims anew as quickly as this could. The page would take it for a double press.
    const { last } = this;
    if (last && last.aim !== target + words && Math.hypot(x - last.x, y - last.y) < 40) await last.aimedAnew;
    this.last = { x, y, aim: target + words, aimedAnew: sleep(900) };
    await (this.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
  }

  button = (words) => this.press('button, .button, summary, .tabs label', words);
  cell = (row, column) => `#grid > :nth-child(${row}) > :nth-child(${column})`;
  pressCell = (row, column) => this.press(this.cell(row, column));
  type = (text) => this.page.keyboard.type(text);

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async holding(modifier, key) {
    await this.page.keyboard.down(modifier);
    await this.keys(key);
    await this.page.keyboard.up(modifier);
  }

  /** Two presses at one spot, as an impatient person makes them. */
  async pressTwice(target, pause) {
    const { x, y } = await this.find(target);
    const press = () => (this.hasTouch ? this.page.touchscreen.tap(x, y) : this.page.mouse.click(x, y));
    await press();
    await sleep(pause);
    await press();
  }

  async paste(text, row = 1, column = 1) {
    await this.copy(text);
    await this.pressCell(row, column);
    await this.holding('Control', 'v');
  }

  /** The grid's options come before it, so Shift and Tab lead to them. */
  async choose(id, words) {
    await this.pressCell(1, 1);
    while ((await this.page.evaluate(() => document.activeElement.id)) !== id) await this.holding('Shift', 'Tab');
    await this.keys('Home');
    const chosen = () => this.page.$eval(`#${id}`, (select) => select.selectedOptions[0].text);
    for (let step = 0; step < 25 && (await chosen()) !== words; step++) await this.keys('ArrowDown');
    assert.strictEqual(await chosen(), words);
  }

  /** One quick stroke, with no event between its ends. */
  async drag(from, to) {
    const [end, start] = [await this.find(to), await this.find(from)];
    const { mouse, touchscreen } = this.page;
    if (this.hasTouch) {
      await touchscreen.touchStart(start.x, start.y);
      await touchscreen.touchMove(end.x, end.y);
      // A finger that lifts while it moves starts a fling, and the browser takes the next tap to end that.
      await sleep(300);
      return touchscreen.touchEnd();
    }
    await mouse.move(start.x, start.y);
    await mouse.down();
    await mouse.move(end.x, end.y);
    await mouse.up();
  }

  /** Puts a text on the clipboard, by way of the Paste tab. */
  async copy(text) {
    await this.button('Paste');
    await this.press('#text');
    // A typed tab would leave the box.
    for (const part of text.split(/(\t)/)) await (part === '\t' ? this.page.keyboard.sendCharacter(part) : this.type(part));
    await this.holding('Control', 'a');
    await this.holding('Control', 'x');
    await this.button('Type');
  }

  async pick(words, files) {
    const [chooser] = await Promise.all([this.page.waitForFileChooser(), this.button(words)]);
    await chooser.accept(files);
  }

  async typeGrid(cells) {
    await this.pressCell(1, 1);
    await this.type(cells);
  }

  async signIn(token) {
    await this.press('#token');
    await this.type(token);
    await this.keys('Enter');
  }

  /** Presses a download link, and gives the content of the file that the browser saves. */
  async download(words, folder) {
    const session = await this.page.browser().target().createCDPSession();
    const browserContextId = this.page.browserContext().id;
    await session.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: folder, browserContextId });
    await this.button(words);
    const saved = () => fs.readdirSync(folder).find((name) => /\.(csv|json|txt|html)$/.test(name));
    await eventually(() => Boolean(saved()));
    return fs.readFileSync(path.join(folder, saved()), 'utf8');
  }

  texts = (target) => this.page.$$eval(target, (all) => all.filter((it) => it.checkVisibility()).map((it) => it.innerText));
  sees = (target, pattern) => eventually(async () => (await this.texts(target)).join('\n'), pattern);
  count = async (target) => (await this.texts(target)).length;

  /** The grid's cells, with a dot for a blank, and without the blanks at the end. */
  grid = async (gap = '') =>
    (await this.texts('#grid [role=gridcell]')).map((it) => it || '.').join(gap).replace(/[. ]+$/, '');
  regions = () => this.page.$$eval('#grid [role=gridcell]', (all) => all.map((it) => it.dataset.region).join(''));

  /** Whether all of the target is on the screen, without scrolling. */
  isInView = (target) =>
    this.page.$eval(target, (node) => {
      const { top, bottom, height } = node.getBoundingClientRect();
      // Scrolling goes by whole pixels.
      return height > 0 && top > -1 && bottom < innerHeight + 1;
    });

  /** Checks that the grid, the keys and Solve can be used with no scrolling. */
  async seesWholeEditor() {
    for (const part of ['#tools', '#grid', '#pad', '#solve']) assert(await this.isInView(part), `${part} is off the screen`);
  }

  /** Checks that nothing is wider than the screen. With SHOTS set to a folder, it saves both themes there. */
  async look(name) {
    const { width } = this.page.viewport();
    assert(await this.page.evaluate((most) => document.documentElement.scrollWidth <= most, width), `${name} is too wide`);
    for (const value of process.env.SHOTS && !isFirefox ? ['dark', 'light'] : []) {
      await this.page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
      await this.page.screenshot({ path: `${process.env.SHOTS}/${name}-${width}-${value}.png` });
    }
  }
}

let browser;
nodeTest.before(async () => {
  const names = isFirefox ? 'firefox-esr firefox' : 'chromium chromium-browser';
  const executablePath = execFileSync('bash', ['-c', `type -P ${names} | head -1`], { encoding: 'utf8' }).trim();
  const args = ['--disable-gpu', '--disable-quic', '--disable-component-update', '--host-resolver-rules=MAP *.test 127.0.0.1'];
  // Chromium's sandbox does not start as root.
  if (process.getuid() === 0) args.push('--no-sandbox');
  const options = isFirefox ? { browser: 'firefox' } : { args };
  browser = await puppeteer.launch({ executablePath, acceptInsecureCerts: true, ...options });
});
nodeTest.after(() => browser.close());

async function startDaemon(context, settings = '') {
  const daemon = await new Daemon(settings).start();
  context.after(async () => {
    await daemon.stop();
    fs.rmSync(daemon.root, { recursive: true });
  });
  return daemon;
}

/** Runs `work` once on each device, with a new daemon and a new browser profile. A script error fails it. */
function test(name, work, { devices = [DESKTOP, PHONE], settings } = {}) {
  for (const device of devices) {
    nodeTest.test(`${name} (${device.name})`, async (context) => {
      const profile = await browser.createBrowserContext();
      context.after(() => profile.close());
      const daemon = await startDaemon(context, settings);
      const page = await profile.newPage();
      const faults = [];
      page.on('pageerror', (error) => faults.push(error.message));
      page.on('console', (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
      page.on('dialog', (dialog) => dialog.accept());
      await page.setViewport(device.viewport);
      const person = new Person(page, device);
      await person.open(`http://${daemon.address}/`);
      await work(person, daemon, context);
      assert.deepStrictEqual(faults, []);
    });
  }
}

module.exports = {
  CLASSIC: oneLine(sample('classic.txt')),
  JIGSAW: oneLine(sample('jigsaw.txt')),
  JIGSAW_MAP: oneLine(sample('jigsaw.boxmap.txt')),
  DESKTOP,
  PHONE,
  eventually,
  made: (name) => path.join(process.env.SAMPLES, name),
  sample,
  sleep,
  startDaemon,
  test,
};
