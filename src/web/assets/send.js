// Sends files to the inbox, shows how far that is, and tries again until each is stored or refused.

import { ApiError, requestJson, upload } from './api.js';
import { button, byId, counted, element, setText } from './dom.js';
import { rememberSent } from './draft.js';
import { toTexts } from './puzzle.js';
import * as unsent from './unsent.js';

/**
 * @typedef {object} Sending
 * @property {string} folder A new one, so that no name is taken and no earlier map applies.
 * @property {{ name: string, file: Blob }[]} files
 * @property {object} [source] What was typed or pasted, for `rememberSent`.
 * @property {object} [plan] The answer of `/api/plan`.
 * @property {number} stored How many of the plan's uploads are done.
 */

const RETRY_MS = 2000;
/** A file may be a box map whatever its name, so the server gets to see the small files of a small pick. */
const MAX_SHOWN = { files: 8, bytes: 64_000 };
/** The sendings in progress, each as the text of its source, so that none is started twice. */
const inProgress = new Set();
let lastInput = 0;

for (const type of ['pointerdown', 'keydown']) addEventListener(type, () => (lastInput = performance.now()), true);
addEventListener('beforeunload', (event) => inProgress.size && event.preventDefault());

/** Resolves to whether all was stored. */
export function sendFiles(files, source) {
  const time = new Date().toISOString().slice(0, 19).replaceAll(':', '');
  const folder = `web/${time}-${Math.random().toString(36).slice(2, 6)}`;
  return run({ folder, files, source, stored: 0 });
}

export function sendTexts(stem, { text, map }, source) {
  const named = (name, content) => ({ name, file: new Blob([content]) });
  const maps = map.trim() ? [named(`${stem}.boxmap.txt`, map)] : [];
  return sendFiles([named(`${stem}.txt`, text), ...maps], source);
}

/** `origin` may have the words of the `mend` that made it, or say that it `isConfirmed`. */
export const sendPuzzle = (puzzle, { stem = 'typed', ...origin } = {}) =>
  sendTexts(stem, toTexts(puzzle), { puzzle, ...origin });

const toBase64 = async (file) => btoa(String.fromCharCode(...new Uint8Array(await file.arrayBuffer())));

async function askForPlan({ folder, files }) {
  const describe = async ({ name, file }) => {
    const isShown = files.length <= MAX_SHOWN.files && file.size <= MAX_SHOWN.bytes;
    return { name, size: file.size, content: isShown ? await toBase64(file).catch(() => null) : null };
  };
  const body = JSON.stringify({ folder, files: await Promise.all(files.map(describe)) });
  return requestJson('/api/plan', { method: 'POST', body });
}

/** Repeats `work` while its failure may pass. `work` is told whether it has been tried before. */
async function persist(sending, card, work) {
  for (let isRepeat = false; ; isRepeat = true) {
    card.signal.throwIfAborted();
    try {
      return await work(isRepeat);
    } catch (error) {
      card.signal.throwIfAborted();
      if (!error.isPassing) throw error;
      // The alarm says so if there is no answer at all.
      const cause = { 0: '', 401: 'Sign in to send it.' }[error.status] ?? error.message;
      if (!isRepeat) await unsent.keep(sending);
      card.say(`${card.subject} is not sent yet. ${cause} Trying again…`);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

async function store({ path, file }, mayHaveArrived, options) {
  // A file that has been moved or changed since it was picked would otherwise look like a dead network.
  const unreadable = new ApiError(400, JSON.stringify({ error: 'The browser cannot read it. Pick it again.' }));
  await file.slice(0, 1).arrayBuffer().catch(() => Promise.reject(unreadable));
  await upload(path, file, options).catch((error) => {
    // The folder is ours alone, so a taken name means that only the answer was lost.
    if (!(error.status === 409 && mayHaveArrived)) throw error;
  });
}

async function uploadAll(sending, card, isResumed) {
  sending.plan ??= await persist(sending, card, () => askForPlan(sending));
  const { uploads, refused } = sending.plan;
  const bytesOf = (some) => some.reduce((sum, { index }) => sum + sending.files[index].file.size, 0);
  const total = bytesOf(uploads) || 1;
  let bytes = bytesOf(uploads.slice(0, sending.stored));
  for (const { index, path } of uploads.slice(sending.stored)) {
    const { name, file } = sending.files[index];
    const which = uploads.length > 1 ? ` (${sending.stored + 1} of ${uploads.length})` : '';
    const onProgress = (loaded) => card.say(`Sending ${name}${which}…`, (bytes + loaded) / total);
    const options = { onProgress, signal: card.signal };
    await persist(sending, card, (isRepeat) => store({ path, file }, isRepeat || isResumed, options)).catch((error) => {
      card.signal.throwIfAborted();
      refused.push({ index, error: error.message });
      sending.plan.job = null;
    });
    bytes += file.size;
    sending.stored += 1;
  }
}

/** The line at the top of the page that stands for one sending. */
function showCard({ files }) {
  const subject = files.length === 1 ? files[0].name : `The set of ${counted(files.length, 'file')}`;
  const [text, bar, stop] = [element('span'), element('progress'), new AbortController()];
  const close = button('Cancel', () => {
    stop.abort();
    node.remove();
  });
  const node = element('li', { className: 'notice plain' }, element('div', {}, text, bar), close);
  byId('sendings').append(node);
  const say = (words, share) => {
    setText(text, words);
    node.className = `notice ${share === undefined ? 'warning' : 'plain'}`;
    bar.hidden = share === undefined;
    bar.value = share ?? 0;
  };
  const end = (tone, ...content) => {
    node.className = `notice ${tone}`;
    node.firstChild.replaceChildren(...content);
    close.textContent = 'Close';
  };
  say('Sending…', 0);
  return { node, subject, signal: stop.signal, say, end };
}

function showEnd({ folder, files, plan }, card, mayLeave) {
  const sent = files.length - plan.refused.length;
  const href = plan.job ? `#job/${plan.job}` : `#?${new URLSearchParams({ sent: folder })}`;
  const refusal = ({ index, error }) => element('li', {}, element('b', {}, files[index].name), ` was not sent. ${error}`);
  const open = element('a', { href }, 'See the result');
  open.onclick = () => {
    if (!plan.refused.length) card.node.remove();
    if (!plan.job) byId('list').scrollIntoView({ block: 'nearest' });
  };
  const summary = element('p', {}, `${counted(sent, 'file')} sent. `, sent > 0 && open);
  card.end(plan.refused.length ? 'warning' : 'good', summary, element('ul', {}, ...plan.refused.map(refusal)));
  if (sent > 0 && mayLeave) open.click();
}

/** @param {Sending} sending */
async function run(sending, { isResumed = false } = {}) {
  const identity = JSON.stringify(sending.source ?? sending.folder);
  if (inProgress.has(identity)) return false;
  inProgress.add(identity);
  for (const ended of byId('sendings').querySelectorAll('.ended')) ended.remove();
  const [card, started] = [showCard(sending), performance.now()];
  try {
    await uploadAll(sending, card, isResumed);
    if (sending.source && sending.plan.job) rememberSent(sending.plan.job, sending.source);
    // Someone who has gone on to other work meanwhile is not taken away from it.
    const address = location.hash;
    showEnd(sending, card, !isResumed && lastInput < started + 1000);
    // Until the page has turned to the result, the button that sent this can be pressed again.
    if (location.hash !== address) await new Promise((turned) => addEventListener('hashchange', turned, { once: true }));
    return sending.plan.refused.length === 0;
  } catch (error) {
    card.end('error', `${card.subject} was not sent. ${error.message}`);
    return false;
  } finally {
    card.node.classList.add('ended');
    inProgress.delete(identity);
    unsent.forget(sending);
  }
}

unsent.all().then((sendings) => sendings.forEach((sending) => run(sending, { isResumed: true })));
