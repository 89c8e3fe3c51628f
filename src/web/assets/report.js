// A job's HTML report, with the buttons that a stored report cannot have.

import { requestJson, requestReport } from './api.js';
import { button, byId, element, localTime, withoutFolders } from './dom.js';
import { sourceOf } from './draft.js';
import * as editor from './editor.js';
import { replacePasted, showTab } from './forms.js';
import { cellName, digitsFrom, fromReport, range, spell, withDigits } from './puzzle.js';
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

const OWN_DIGITS = 'Are some of these digits your own? Press Edit, erase them, and enter them under My digits.';

/** The editor's grid has no holes. */
const canEdit = ({ puzzle }) => !puzzle?.rules.startsWith('samurai');
const choices = (...buttons) => element('div', { className: 'choices' }, ...buttons);

function edit({ puzzle, ...texts }, toolName) {
  // The home view must be on the screen before a cell can get the focus.
  addEventListener('hashchange', () => (puzzle ? editor.open(puzzle, toolName) : replacePasted(texts)), { once: true });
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
    const words = mendWords(puzzle, digits);
    const send = () => {
      editor.followMend(puzzle, digits);
      sendPuzzle(withDigits(puzzle, 'digits', [...digits.entries()]), { stem: 'mended', mend: words });
    };
    return button(words, send, isFirstProbable && !rank ? 'primary' : '');
  });
  const others = buttons.splice(OPEN_MENDS);
  const summary = element('summary', {}, `${others.length} more`);
  const folded = others.length > 0 && element('details', {}, summary, element('div', { className: 'choices mends' }, ...others));
  card.querySelector('.advice, p').before(element('div', { className: 'choices mends' }, ...buttons, folded));
  [...card.querySelectorAll('.advice')].find((it) => /^(Any of these|Or instead)/.test(it.textContent))?.remove();
}

/** The person vouches for the reading, so it is sent as if they had typed it. */
function confirmButton(puzzle) {
  const stem = `${decodeURIComponent(puzzle.photo?.match(/([^/#]+)(#|$)/)?.[1] ?? 'puzzle')} confirmed`;
  const send = () => sendPuzzle({ ...puzzle, doubtful: [], hasDoubtfulWalls: false }, { stem, isConfirmed: true });
  return button('It is right as read', send, 'primary');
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
  if (!givens) return source?.puzzle ? { puzzle: { rules: '', ...source.puzzle } } : source;
  const puzzle = fromReport({ ...job.puzzle, givens, regions: job.boxes === 'none' ? '' : job.puzzle.regions });
  const photo = job.puzzle.reading ? path : source?.puzzle?.photo;
  const doubts = job.problems.filter((problem) => !['multiple', 'wrong_solution'].includes(problem.kind));
  const [doubtful, hasDoubtfulWalls] = [doubts.flatMap((it) => it.cells ?? []), doubts.some((it) => it.walls)];
  return { puzzle: { ...puzzle, entries: source?.puzzle?.entries ?? puzzle.entries, photo, doubtful, hasDoubtfulWalls } };
}

/** Gives a grid of a collection its buttons. `fields` are those of the element that the server has left for that. */
function addGridButtons(card, fields, path) {
  const read = fromReport({ ...fields, last_symbol: fields.lastSymbol });
  const puzzle = {
    ...withDigits(read, 'entries', [...digitsFrom(fields.answer ?? '').entries()]),
    photo: card.querySelector('.picture') ? `${path}#${card.id}` : undefined,
    doubtful: JSON.parse(fields.doubtful ?? '[]'),
    hasDoubtfulWalls: 'walls' in fields,
  };
  offerMends(card, puzzle, fields.mends?.split(' ') ?? [], 'probable' in fields);
  const editButton = canEdit({ puzzle }) && button('Edit', () => edit({ puzzle }, fields.answer && 'entries'));
  card.lastChild.append(choices('unverified' in fields && confirmButton(puzzle), editButton));
}

/** Whoever takes a photo may want to go on solving it, so its solution waits for a press. */
function hideSolution(report) {
  const [figures, caption] = [report.querySelector('.lone .figures'), report.querySelector('.lone figcaption')];
  const shownCaption = caption.textContent;
  figures.classList.add('unsolved');
  caption.textContent = 'The puzzle as read';
  const show = button('Show the solution', () => {
    figures.classList.remove('unsolved');
    caption.textContent = shownCaption;
    show.remove();
  });
  return show;
}

const isAboutHandwriting = ({ sentences }) => sentences?.some(({ fix }) => fix === 'check_handwriting');
const canRetake = (job) => job.format === 'photo' && !job.problems.every(isAboutHandwriting);
const retakeButton = () => button('Take it again', () => byId('photo-picker').click());

function addLoneButtons(report, job, source, isPhoto) {
  const { puzzle } = source ?? {};
  const { verdict, solution } = job.puzzle ?? {};
  const mended = job.problems.find((problem) => problem.mends);
  const finding = report.querySelector('.finding:has(.advice)');
  const mends = mended?.mends.map((mend) => mend.givens) ?? [];
  if (finding && puzzle) offerMends(finding, puzzle, mends, mended?.is_first_mend_probable);
  if (finding && puzzle && !isPhoto && ['invalid', 'unsolvable'].includes(verdict)) finding.append(element('p', {}, OWN_DIGITS));
  const hasHandwriting = job.problems.some(isAboutHandwriting);
  const play = () => edit(source, 'entries');
  const buttons = [
    verdict === 'unverified' && puzzle && confirmButton(puzzle),
    isPhoto && verdict === 'unique' && (hasHandwriting ? button('Enter my digits', play, 'primary') : button('Play', play)),
    isPhoto && solution && verdict !== 'multiple' && hideSolution(report),
    canRetake(job) && retakeButton(),
  ];
  if (buttons.some(Boolean)) report.querySelector('.findings').append(choices(...buttons));
}

function letEnlarge(picture) {
  const enlarge = button('', () => {
    byId('enlarged').replaceChildren(picture.cloneNode(true));
    byId('zoom').showModal();
  }, 'enlarge');
  enlarge.ariaLabel = 'Enlarge the picture';
  picture.append(enlarge);
}

/** A stored report has whole paths, and times in UTC. */
function localise(report) {
  const texts = document.createTreeWalker(report, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) texts.currentNode.data = withoutFolders(texts.currentNode.data);
  for (const time of report.querySelectorAll('time')) time.textContent = localTime(time.dateTime || time.textContent);
}

function cleanLink(path, { puzzles }) {
  const words = puzzles === 1 ? 'the one good puzzle' : `the ${puzzles.toLocaleString('en')} good puzzles`;
  const link = element('a', { href: `/api/clean/${path}`, download: '', className: 'button primary' }, `Download ${words}`);
  return element('p', { className: 'clean' }, link);
}

export async function drawReport(path, job) {
  const [report, downloads] = await Promise.all([requestReport(path), requestJson(`/api/downloads/${path}`)]);
  const [source, more, header] = [editable(path, job), report.querySelector('.lone .more'), report.querySelector('header')];
  localise(report);
  report.querySelectorAll('.picture').forEach(letEnlarge);
  for (const it of report.querySelectorAll('[data-givens]')) addGridButtons(it.closest('article, figure'), it.dataset, path);
  const { mend, isConfirmed } = sourceOf(path) ?? {};
  if (more) addLoneButtons(report, job, source, job.format === 'photo' || Boolean(isConfirmed && source.puzzle.photo));
  else if (canRetake(job)) header.append(choices(retakeButton()));
  if (more && job.puzzle?.verdict === 'unique') {
    addFacts(more, path).catch((error) => more.append(`It could not be rated. ${error.message}`));
  }
  // The name and the time of a lone puzzle go below it, so that its answer fits on a phone's first screen.
  if (more) report.append(element('div', { className: 'about' }, ...header.querySelectorAll('.quiet')));
  if (job.clean) header.append(cleanLink(path, job.clean));
  if (mend) header.append(element('p', { className: 'notice warning' }, `The givens were changed by your mend: ${mend}.`));
  const link = ({ kind, url }) =>
    element('a', { href: url, download: '', className: 'button', title: `Download ${kind}` }, `↓ ${DOWNLOADS[kind]}`);
  const actions = [...downloads.map(link), source && canEdit(source) ? button('Edit', () => edit(source), 'primary') : ''];
  return { actions, content: [...report.children] };
}
