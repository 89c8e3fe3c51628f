// Drives the page in headless Chromium: node browser.cjs ADDRESS SCRATCH SCREENSHOTS

const assert = require('node:assert');
const { execSync } = require('node:child_process');
const fs = require('node:fs');
const { chromium } = require('playwright-core');

const [address, scratch, shots] = process.argv.slice(2);
const sample = (name) => `${__dirname}/../inbox/${name}`;
const cellsOf = (name) => fs.readFileSync(sample(name), 'utf8').replaceAll('\n', '');

/** A click with a mouse, and a tap on a phone, select a cell; while painting they set its region. */
async function pointersReachTheGrid(browser) {
  const devices = [
    { press: 'click', viewport: { width: 1100, height: 720 } },
    { press: 'tap', viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true },
  ];
  for (const { press, ...device } of devices) {
    const page = await browser.newPage(device);
    const cell = (index) => page.locator('#cells input').nth(index);
    await page.goto(`http://${address}/`);
    await page.locator('#login').waitFor();
    await cell(40)[press]();
    await page.keyboard.press('7');
    assert.strictEqual(await cell(40).inputValue(), '7', `a ${press} selected no cell`);
    await cell(40)[press]();
    await page.keyboard.press('Home');
    await page.keyboard.press('8');
    assert.strictEqual(await cell(40).inputValue(), '8', 'a digit typed before the old one was lost');
    await page.locator('#paint')[press]();
    await cell(80)[press]();
    assert.strictEqual(await cell(80).getAttribute('placeholder'), 'A', `a ${press} painted no cell`);
    await page.close();
  }
}

async function main(browser) {
  await pointersReachTheGrid(browser);
  const page = await browser.newPage({ viewport: { width: 1100, height: 720 } });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
  page.on('request', (request) => /^http/.test(request.url()) && !request.url().includes(address) && faults.push(request.url()));
  const headline = (text) => page.locator('#report h1', { hasText: text }).waitFor();
  const cell = (index) => page.locator('#cells input').nth(index);
  async function shoot(name) {
    for (const [width, colorScheme] of [[390, 'dark'], [1100, 'light']]) {
      await page.setViewportSize({ width, height: 720 });
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${shots}/${name}-${width}.png`, fullPage: true, caret: 'initial' });
      assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is too wide at ${width}`);
    }
  }

  await page.goto(`http://${address}/`);
  await page.fill('#token', 'öffne sesame');
  await page.keyboard.press('Enter');
  await page.getByText('weekend.txt').waitFor();

  // A jigsaw, typed and painted by keyboard.
  await cell(0).click();
  await page.keyboard.type(cellsOf('jigsaw.txt'));
  await page.check('#paint');
  await cell(0).click();
  for (const region of cellsOf('jigsaw.boxmap.txt')) {
    await page.keyboard.press(region);
    await page.keyboard.press('ArrowRight');
  }
  await page.uncheck('#paint');
  await page.click('#send-grid');
  await headline('One solution');

  await page.click('#back');
  await page.setInputFiles('#files', [sample('jigsaw.txt'), sample('jigsaw.boxmap.txt')]);
  await headline('One solution');
  assert.match(await page.textContent('#report'), /box map .*jigsaw.boxmap.txt/);
  await page.click('#back');
  await page.locator('#jobs li.good').nth(1).waitFor();
  await shoot('home');

  // The photo has a misprint in its first cell.
  await page.setInputFiles('#photo', `${scratch}/photo.png`);
  await headline('Givens clash');
  assert(await page.locator('#report img').evaluate((image) => image.decode().then(() => image.naturalWidth > 300)));
  await shoot('photo');
  await page.click('#correct');
  assert.match(await cell(0).getAttribute('class'), /doubtful/);
  await page.keyboard.press('5');
  await page.click('#send-grid');
  await headline('One solution');

  await page.click('#back');
  await page.check('#failures');
  await page.waitForFunction(() => document.querySelectorAll('#jobs li').length === 2);
  await page.getByText('weekend.txt').click();
  await headline('need attention');
  assert((await page.locator('.problem svg.grid').count()) >= 2);
  await shoot('collection');
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('results.csv').click()]);
  assert.match(fs.readFileSync(await download.path(), 'utf8'), /^file,line,/);
  assert.deepStrictEqual(faults, []);
}

(async () => {
  const executablePath = execSync('command -v chromium || command -v chromium-browser').toString().trim();
  const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'];
  const browser = await chromium.launch({ executablePath, args });
  await main(browser).finally(() => browser.close());
})().catch((error) => {
  console.error(error);
  process.exit(1);
});
