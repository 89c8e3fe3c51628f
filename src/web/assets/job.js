// One job: its HTML report, with the buttons that a stored report cannot have.

import { request, requestJson, requestReport } from './api.js';
import { button, byId, element } from './dom.js';
import { sourceOf } from './draft.js';
import * as editor from './editor.js';
import { replacePasted, showTab } from './forms.js';
import { progress } from './list.js';
import { cellName, digitsFrom, fromReport, range, spell } from './puzzle.js';
import { sendPuzzle } from './send.js';

/** Further mends are folded away. */
const OPEN_MENDS = 2;
const DOWNLOADS = {
  'solution.txt': 'Text',
  'error.txt': 'Text',
  'results.csv': 'CSV',
  'report.json': 'JSON',
  'report.html': 'HTML',
};

/** The job on the screen and its answer, so that a refresh that changes nothing leaves the page alone. */
let shown;

export function clear() {
  shown = undefined;
  for (const id of ['actions', 'report']) byId(id).replaceChildren();
}

/** The editor's grid has no holes. */
const canEdit = ({ puzzle }) => !puzzle?.rules?.startsWith('samurai');

function edit({ puzzle, ...texts }) {
  // The home view must be on the screen before a cell can get the focus.
  addEventListener('hashchange', () => (puzzle ? editor.load(puzzle) : replacePasted(texts)), { once: true });
  showTab(puzzle ? 'editor' : 'paste');
  location.assign(byId('back').href);
}

function mendWords(puzzle, digits) {
  const changed = range(digits.length).filter((cell) => digits[cell] !== puzzle.digits[cell]);
  const [from, to] = [changed.find((cell) => !digits[cell]), changed.find((cell) => digits[cell])];
  const [old, name] = [(cell) => spell(puzzle, puzzle.digits[cell]), (cell) => cellName(puzzle, cell)];
  if (from !== undefined && to !== undefined) return `Move the ${old(from)} from ${name(from)} to ${name(to)}`;
  if (from !== undefined) return `Clear the ${old(from)} in ${name(from)}`;
  if (old(to)) return `Change ${name(to)} from ${old(to)} to ${spell(puzzle, digits[to])}`;
  return `Add ${changed.map((cell) => `${spell(puzzle, digits[cell])} in ${name(cell)}`).join(', ')}`;
}

/** Puts a button for each mend in a problem's card. They take the place of the sentence that lists the others. */
function offerMends(card, puzzle, mends, isFirstProbable) {
  if (!mends.length) return;
  const buttons = mends.map(digitsFrom).map((digits, rank) => {
    const send = () => sendPuzzle({ ...puzzle, digits, doubtful: [] });
    return button(mendWords(puzzle, digits), send, isFirstProbable && !rank ? 'primary' : '');
  });
  const others = buttons.splice(OPEN_MENDS);
  const summary = element('summary', {}, `${others.length} more`);
  const folded = others.length > 0 && element('details', {}, summary, element('div', { className: 'mends' }, ...others));
  card.querySelector('.advice, p').before(element('div', { className: 'mends' }, ...buttons, folded));
  [...card.querySelectorAll('.advice')].find((it) => it.textContent.startsWith('Any of these'))?.remove();
}

async function addFacts(more, path) {
  // The daemon rates one puzzle at a time, so this may have to wait.
  const { facts, steps } = await requestJson(`/api/facts/${path}`, { timeout: 60_000 });
  const items = (lines) => lines.map((line) => element('li', {}, line));
  const stepList = element('ul', { className: 'list' }, ...items(steps));
  const key = element('p', { className: 'quiet' }, 'r4c7 is row 4, column 7. Boxes are lettered in reading order.');
  const details = element('details', { className: 'card' }, element('summary', {}, 'Show the steps'), key, stepList);
  more.querySelector('.facts')?.remove();
  more.append(facts.length ? element('ul', { className: 'card facts' }, ...items(facts)) : '', details);
}

/** What Edit opens for a job with one puzzle, or with none that could be read. */
function editable(path, job) {
  const source = sourceOf(path);
  const givens = job.puzzle?.givens ?? job.puzzle?.reading;
  if (!givens) return source;
  const regions = job.boxes === 'none' ? '' : job.puzzle.regions;
  const photo = job.puzzle.reading ? path : source?.puzzle?.photo;
  const doubtful = job.problems.flatMap((problem) => (problem.kind === 'multiple' ? [] : (problem.cells ?? [])));
  const hasDoubtfulWalls = job.problems.some((problem) => problem.walls);
  return { puzzle: { ...fromReport({ ...job.puzzle, givens, regions }), photo, doubtful, hasDoubtfulWalls } };
}

function cleanLink(path, { puzzles }) {
  const words = puzzles === 1 ? 'the one good puzzle' : `the ${puzzles.toLocaleString('en')} good puzzles`;
  const link = element('a', { href: `/api/clean/${path}`, download: '', className: 'button primary' }, `Download ${words}`);
  return element('p', { className: 'clean' }, link);
}

async function drawReport(path, job) {
  const [report, downloads] = await Promise.all([requestReport(path), requestJson(`/api/downloads/${path}`)]);
  const source = editable(path, job);
  const mended = job.problems.find((problem) => problem.mends);
  const mends = mended?.mends.map((mend) => mend.givens) ?? [];
  const finding = report.querySelector('.finding:has(.advice)');
  if (finding && source?.puzzle) offerMends(finding, source.puzzle, mends, mended?.is_first_mend_probable);
  for (const card of report.querySelectorAll('[data-givens]')) {
    const puzzle = fromReport({ ...card.dataset, last_symbol: card.dataset.lastSymbol });
    offerMends(card, puzzle, card.dataset.mends?.split(' ') ?? [], 'probable' in card.dataset);
    if (canEdit({ puzzle })) card.lastChild.append(button('Edit', () => edit({ puzzle })));
  }
  const more = report.querySelector('.lone .more');
  if (more && job.puzzle?.verdict === 'unique') {
    addFacts(more, path).catch((error) => more.append(`It could not be rated. ${error.message}`));
  }
  // The name and the time of a lone puzzle go below it, so that its answer fits on a phone's first screen.
  if (more) report.append(element('div', { className: 'about' }, ...report.querySelectorAll('header .quiet')));
  if (job.clean) report.querySelector('header').append(cleanLink(path, job.clean));
  const link = ({ kind, url }) =>
    element('a', { href: url, download: '', className: 'button', title: `Download ${kind}` }, `↓ ${DOWNLOADS[kind]}`);
  const actions = [...downloads.map(link), source && canEdit(source) ? button('Edit', () => edit(source), 'primary') : ''];
  return { actions, content: [...report.children] };
}

const message = (title, ...content) => ({
  actions: [],
  content: [element('div', { className: 'card' }, element('h1', {}, title), element('p', {}, ...content))],
});

/** Resolves to the milliseconds until it wants to be called again. */
export async function refresh(path) {
  const address = location.hash;
  const isMissing = (error) => [400, 404].includes(error.status);
  const text = await request(`/api/jobs/${path}`).catch((error) => (isMissing(error) ? 'null' : Promise.reject(error)));
  const job = JSON.parse(text);
  if (shown !== path + text) {
    let view;
    if (!job) view = message('There is no such job', 'Its reports may have been removed.');
    else if (job.state) view = message(job.state === 'queued' ? 'Waiting…' : 'Checking…', job.name, ...progress(job));
    else view = await drawReport(path, job);
    if (address !== location.hash) return 0;
    shown = path + text;
    byId('actions').replaceChildren(...view.actions);
    byId('report').replaceChildren(...view.content);
  }
  return job?.state ? 200 : 2000;
}
