// The list of jobs. Its search, filter and page are in the address, as in `#?q=week&state=error&page=2`.
// `sent` keeps it to the folder of one sending.

import { requestJson } from './api.js';
import { byId, counted, element, localTime, setText, withoutFolders } from './dom.js';

const PAGE_SIZE = 20;
/** Rows stay where they are for this long after the pointer was last used on them. */
const HOLD_MS = 700;
const BADGES = {
  queued: { tone: 'plain', words: 'Queued' },
  running: { tone: 'plain', words: 'Running' },
  ok: { tone: 'good', words: 'Passed' },
  warning: { tone: 'warning', words: 'Remarks' },
  multiple: { tone: 'warning', words: 'Not unique' },
  error: { tone: 'error', words: 'Failed' },
};

/** The rows on the screen by their path, each with the text of the job that it shows. */
let rows = new Map();
let shownQuery;
let heldUntil = 0;

const parameters = () => new URLSearchParams(location.hash.slice(1));
const pageNumber = () => Math.max(1, parseInt(parameters().get('page')) || 1);

function addressWith(changes) {
  const entries = Object.entries({ ...Object.fromEntries(parameters()), page: '', ...changes });
  const query = String(new URLSearchParams(entries.filter(([, value]) => value)));
  // A bare `#` would scroll to the top.
  return `#?${query}`;
}

function turnTo(page) {
  location.assign(addressWith({ page: page > 1 && page }));
  byId('list').scrollIntoView();
}

/** How far a running job is. */
export function progress(job) {
  if (job.state !== 'running') return [];
  const reached = job.page ? `Page ${job.page} of ${job.pages}` : counted(job.puzzles, 'puzzle');
  return [element('small', {}, reached), element('progress', { max: 100, value: job.percent })];
}

function fill(row, job) {
  const { tone, words } = BADGES[job.remark ?? job.state];
  const cut = job.name.lastIndexOf('/') + 1;
  const details = [withoutFolders(job.name.slice(0, cut)), job.finished && localTime(job.finished)].filter(Boolean).join(' · ');
  const gone = job.input_gone && element('small', { className: 'gone' }, 'Its file has left the inbox');
  const name = element('span', { className: 'name' }, job.name.slice(cut), element('small', {}, details), gone);
  row.className = tone;
  row.firstChild.replaceChildren(element('span', { className: 'badge' }, words), name, ...progress(job));
}

/** A row is kept as long as its job is listed, and is moved only if it must be. Otherwise it would lose clicks. */
function drawRows(jobs) {
  const old = rows;
  rows = new Map();
  for (const job of jobs) {
    const node = old.get(job.path)?.node ?? element('li', {}, element('a', { href: `#job/${job.path}` }));
    const text = JSON.stringify(job);
    if (old.get(job.path)?.text !== text) fill(node, job);
    rows.set(job.path, { node, text });
  }
  for (const [path, { node }] of old) if (!rows.has(path)) node.remove();
  [...rows.values()].forEach(({ node }, index) => {
    const there = byId('jobs').children[index] ?? null;
    if (there !== node) byId('jobs').insertBefore(node, there);
  });
}

function drawTotals({ total, offset, jobs, unfinished, counting }) {
  const range = `${(offset + 1).toLocaleString()}–${(offset + jobs.length).toLocaleString()} of ${total.toLocaleString()}`;
  const nothing = ['q', 'state', 'sent'].some((it) => parameters().has(it)) ? 'No job matches.' : 'There are no jobs yet.';
  setText(byId('range'), total ? range : nothing);
  const busy = unfinished ? `Still checking ${counted(unfinished, 'job')}, so there may be more failures.` : '';
  setText(byId('busy'), counting ? 'Still counting the files in the inbox…' : busy);
  byId('newer').disabled = offset === 0;
  byId('older').disabled = offset + PAGE_SIZE >= total;
  byId('newer').hidden = byId('older').hidden = total <= PAGE_SIZE;
}

/** Resolves to the milliseconds until it wants to be called again. */
export async function refresh() {
  const address = location.hash;
  const [search, isFailures] = [parameters().get('q') ?? '', parameters().get('state') === 'error'];
  const sent = parameters().get('sent') ?? '';
  const query = new URLSearchParams({ q: `${sent} ${search}`.trim(), offset: (pageNumber() - 1) * PAGE_SIZE, limit: PAGE_SIZE });
  if (isFailures) query.set('state', 'faulty');
  byId('only-sent').hidden = !sent;
  if (byId('search').value !== search) byId('search').value = search;
  byId('failures').checked = isFailures;

  const page = await requestJson(`/api/jobs?${query}`);
  if (address !== location.hash) return 0;
  if (page.offset > 0 && !page.jobs.length && !page.counting) {
    location.replace(addressWith({ page: Math.ceil(page.total / PAGE_SIZE) }));
  } else if (shownQuery !== String(query) || performance.now() > heldUntil) {
    shownQuery = String(query);
    drawRows(page.jobs);
    drawTotals(page);
  }
  return 1000;
}

for (const type of ['pointermove', 'pointerdown', 'pointerup', 'pointerleave']) {
  byId('jobs').addEventListener(type, ({ buttons }) => {
    heldUntil = buttons && type !== 'pointerleave' ? Infinity : performance.now() + HOLD_MS;
  });
}
// Each letter replaces the address, so that Back does not go through them one by one.
byId('search').oninput = ({ target }) => location.replace(addressWith({ q: target.value }));
byId('failures').onchange = ({ target }) => location.assign(addressWith({ state: target.checked && 'error' }));
byId('newer').onclick = () => turnTo(pageNumber() - 1);
byId('older').onclick = () => turnTo(pageNumber() + 1);
