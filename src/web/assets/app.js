// Sends files, lists jobs and shows reports. Users' names must only ever become text nodes.

import * as editor from './editor.js';

const $ = (id) => document.getElementById(id);
const PAGE = 20;
const BADGES = { queued: ['plain', 'Queued'], running: ['warning', 'Running'], ok: ['good', 'Passed'], error: ['error', 'Failed'] };
const OFFLINE = 'The daemon does not answer. Trying again…';
let offset = 0;
/** What is on the screen, so that a refresh that changes nothing leaves the focus alone. */
let shown;
let timer;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

async function api(path, options) {
  const response = await fetch(path, options).catch(() => Promise.reject(new Error(OFFLINE)));
  $('login').hidden = response.status !== 401;
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: OFFLINE }));
  throw new Error(response.status === 401 ? (options ? 'That needs the right token.' : '') : error);
}

/** Runs a user's action, and shows what goes wrong. */
const action = (work) => async (event) => {
  event.preventDefault();
  $('notice').textContent = '';
  await work(event).catch((error) => ($('notice').textContent = error.message));
};

/** The files go in a new folder, so that no name is taken and no earlier map applies to them. */
async function send(files) {
  const isMap = (file) => /[._]boxmap(\.[^.]*)?$/i.test(file.name);
  const folder = `web/${new Date().toISOString().slice(0, 19).replaceAll(':', '')}-${Math.random().toString(36).slice(2, 6)}`;
  const path = (file) => `${folder}/${encodeURIComponent(file.name)}`;
  const puzzles = files.filter((file) => !isMap(file));
  for (const file of [...files.filter(isMap), ...puzzles]) {
    await api(`/api/inbox/${path(file)}`, { method: 'PUT', body: file }).catch((error) => Promise.reject(new Error(`${file.name} was not sent. ${error.message}`)));
  }
  location.hash = puzzles.length === 1 ? `job/${path(puzzles[0])}` : '';
}

function sendText(name, { text, map }) {
  return send([new File([text], `${name}.txt`), ...(map.trim() ? [new File([map], `${name}.boxmap.txt`)] : [])]);
}

function progress(job) {
  return job.state === 'running' ? [element('small', {}, `${job.puzzles.toLocaleString()} puzzles`), element('progress', { max: 100, value: job.percent })] : [];
}

function jobRow(job) {
  const [tone, word] = BADGES[job.state];
  const cut = job.name.lastIndexOf('/');
  const name = element('span', { className: 'name' }, job.name.slice(cut + 1), element('small', {}, job.name.slice(0, cut + 1)));
  const time = job.finished ? [element('small', {}, new Date(job.finished).toLocaleString([], { dateStyle: 'short', timeStyle: 'short' }))] : [];
  return element('li', { className: tone }, element('a', { href: `#job/${job.path}` }, element('span', { className: 'badge' }, word), name, ...progress(job), ...time));
}

function showList({ jobs, total }) {
  const focused = $('jobs').querySelector(':focus')?.href;
  $('jobs').replaceChildren(...jobs.map(jobRow));
  [...$('jobs').querySelectorAll('a')].find((link) => link.href === focused)?.focus();
  $('range').textContent = total ? `${offset + 1}–${offset + jobs.length} of ${total.toLocaleString()}` : 'Nothing here yet';
  $('newer').disabled = offset === 0;
  $('older').disabled = offset + PAGE >= total;
}

/** The content of a job's HTML report, and links to its files. */
async function reportNodes(path) {
  const [page, downloads] = await Promise.all([api(`/api/view/${path}`), api(`/api/downloads/${path}`)]);
  // The report has escaped all users' text, and the content security policy lets nothing in it run.
  const report = element('template', { innerHTML: await page.text() }).content.querySelector('main');
  const links = (await downloads.json()).map(({ kind, url }) => element('a', { href: url, download: '' }, kind));
  return [...(report?.children ?? []), element('h2', {}, 'Downloads'), element('p', { className: 'downloads' }, ...links)];
}

async function showJob(path, job) {
  const givens = job.puzzle?.givens ?? job.puzzle?.reading;
  if (job.state) {
    $('report').replaceChildren(element('div', { className: 'card' }, element('h3', {}, job.name), `${BADGES[job.state][1]}… `, ...progress(job)));
  } else {
    $('report').replaceChildren(...(await reportNodes(path)));
  }
  $('correct').hidden = !givens;
  $('correct').onclick = () => {
    const picture = $('report').querySelector('figure img');
    history.pushState(null, '', '#');
    showWay('grid');
    route();
    editor.load({ givens, map: job.puzzle.regions, doubtful: job.problems.flatMap((problem) => problem.cells ?? []), picture });
  };
}

const openJob = () => (location.hash.startsWith('#job/') ? location.hash.slice(5) : '');

async function refresh() {
  clearTimeout(timer);
  const path = openJob();
  const url = path ? `/api/jobs/${path}` : `/api/jobs?offset=${offset}&limit=${PAGE}${$('failures').checked ? '&state=error' : ''}`;
  let pause = 1000;
  try {
    const response = await api(url);
    const text = await response.text();
    if (response.status === 202) pause = 250;
    if (path === openJob() && url + text !== shown) {
      await (path ? showJob(path, JSON.parse(text)) : showList(JSON.parse(text)));
      shown = url + text;
    }
    if ($('notice').textContent === OFFLINE) $('notice').textContent = '';
  } catch (error) {
    if (error.message) $('notice').textContent = error.message;
  }
  clearTimeout(timer);
  if (!document.hidden) timer = setTimeout(refresh, pause);
}

function route() {
  $('home').hidden = Boolean(openJob());
  $('job').hidden = !openJob();
  $('correct').hidden = true;
  $('report').replaceChildren();
  if (openJob()) $('back').focus();
  shown = undefined;
  refresh();
}

function showWay(way) {
  for (const radio of document.getElementsByName('way')) {
    radio.checked = radio.value === way;
    $(`way-${radio.value}`).hidden = !radio.checked;
  }
}

function turnTo(first) {
  offset = Math.max(0, first);
  refresh();
}

document.getElementsByName('way').forEach((radio) => (radio.onchange = () => showWay(radio.value)));
$('camera').onclick = () => $('photo').click();
$('pick').onclick = () => $('files').click();
$('photo').onchange = $('files').onchange = action(({ target }) => send([...target.files]).finally(() => (target.value = '')));
window.ondragover = (event) => event.preventDefault();
window.ondrop = action((event) => send([...event.dataTransfer.files]));
$('way-grid').onsubmit = action(() => sendText('typed', editor.read()));
$('way-paste').onsubmit = action(() => sendText('pasted', { text: $('text').value, map: $('map').value }));
$('login').onsubmit = action(() => {
  // A header holds bytes, so the token goes as UTF-8.
  const token = String.fromCharCode(...new TextEncoder().encode($('token').value));
  return api('/api/login', { method: 'POST', headers: { Authorization: `Bearer ${token}` } }).then(refresh);
});
$('failures').onchange = () => turnTo(0);
$('newer').onclick = () => turnTo(offset - PAGE);
$('older').onclick = () => turnTo(offset + PAGE);
document.onvisibilitychange = refresh;
window.onhashchange = route;
route();
