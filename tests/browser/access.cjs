// Signing in and out, directly and through nginx.

const assert = require('node:assert');
const { execFileSync, spawn } = require('node:child_process');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const { CLASSIC, DESKTOP, eventually, startDaemon, test } = require('./support.cjs');

const TOKEN = 'öffne sesame';

test('each daemon on a host has a sign-in of its own', async (person, daemon, context) => {
  // A cookie is for one `listen` setting, and the first start had no port in that.
  await daemon.stop();
  await daemon.start();
  await person.signIn('wrong');
  await person.sees('#sign-in', /not the right token/);
  await person.look('sign-in');
  await person.holding('Control', 'a');
  await person.type(TOKEN);
  await person.keys('Enter');
  await person.sees('#range', /no jobs yet/);
  await person.look('signed-in');

  const other = await startDaemon(context, 'token = "other"');
  await person.open(`http://${other.address}/`);
  await person.signIn('other');
  await person.button('Sign out');
  await person.find('#token');
  await person.page.reload();
  await person.find('#token');

  await person.open(`http://${daemon.address}/`);
  await person.sees('#range', /no jobs yet/);

  await daemon.stop();
  await person.button('Sign out');
  await person.find('#token');
  await daemon.start();
  const cookies = () => person.page.browserContext().cookies();
  await eventually(cookies, []);
  await person.find('#token');
}, { settings: `token = "${TOKEN}"` });

async function freePort() {
  const server = net.createServer();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Starts nginx with TLS, and with the snippet that the manual has. Resolves to its port. */
async function startNginx(daemon, context) {
  const manual = fs.readFileSync(path.join(__dirname, '../../docs/web.md'), 'utf8');
  const snippet = manual.match(/```nginx\n([^]*?)```/)[1].replace('127.0.0.1:8080', daemon.address);
  const certificate = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=sudoku.test -keyout key.pem -out cert.pem';
  execFileSync('openssl', certificate.split(' '), { cwd: daemon.root, stdio: 'ignore' });
  const port = await freePort();
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((it) => `${it}_temp_path ${it};`);
  const server = `listen 127.0.0.1:${port} ssl http2; ssl_certificate cert.pem; ssl_certificate_key key.pem; ${snippet}`;
  const http = `access_log off; ${folders.join(' ')} server { ${server} }`;
  const config = daemon.write('nginx.conf', `daemon off; master_process off; pid pid; events {} http { ${http} }`);
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const args = ['-p', daemon.root, '-e', 'nginx.log', '-c', config];
  const nginx = spawn('nginx', args, { env, stdio: 'ignore' });
  context.after(() => nginx.kill());
  await eventually(() => fs.existsSync(daemon.path('pid')));
  return port;
}

test('sign-in, upload and download work through nginx with TLS', async (person, daemon, context) => {
  await person.open(`https://sudoku.test:${await startNginx(daemon, context)}/`);
  await person.signIn(TOKEN);
  await person.button('Files');
  // This is past the limit that nginx has by itself.
  await person.pick('Choose files', [daemon.write('50% é.txt', `${CLASSIC}\n`.repeat(20_000))]);
  await person.sees('#report h1', /All 20,000 puzzles have one solution/);
  assert.strictEqual((await person.download('CSV', daemon.path('saved'))).trim().split('\n').length, 20_001);
  const cookies = await person.page.browserContext().cookies();
  assert.deepStrictEqual(cookies.map(({ secure, httpOnly }) => secure && httpOnly), [true]);
  await person.button('Sign out');
  await person.find('#token');
}, { devices: [DESKTOP], settings: `token = "${TOKEN}"\nallowed_hosts = ["sudoku.test"]` });
