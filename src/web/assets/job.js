// One job: its progress, and then its report.

import { request } from './api.js';
import { byId, element, withoutFolders } from './dom.js';
import { progress } from './list.js';
import { drawReport } from './report.js';

const MAX_KEPT = 5;

/** The job on the screen and its answer, so that a refresh that changes nothing leaves the page alone. */
let shown;
/** The last reports by the same key, so that Back finds each as it was left. */
const kept = new Map();

export function clear() {
  shown = undefined;
  for (const id of ['actions', 'report']) byId(id).replaceChildren();
}

const message = (title, ...content) => ({
  actions: [],
  content: [element('div', { className: 'card' }, element('h1', {}, title), element('p', {}, ...content))],
});

async function viewOf(path, job, key) {
  if (!job) return message('There is no such job', 'Its reports may have been removed.');
  if (job.state) return message(job.state === 'queued' ? 'Waiting…' : 'Checking…', withoutFolders(job.name), ...progress(job));
  const view = kept.get(key) ?? (await drawReport(path, job));
  kept.delete(key);
  kept.set(key, view);
  if (kept.size > MAX_KEPT) kept.delete(kept.keys().next().value);
  return view;
}

/** Resolves to the milliseconds until it wants to be called again. */
export async function refresh(path) {
  const address = location.hash;
  const isMissing = (error) => [400, 404].includes(error.status);
  const text = await request(`/api/jobs/${path}`).catch((error) => (isMissing(error) ? 'null' : Promise.reject(error)));
  const [job, key] = [JSON.parse(text), path + text];
  if (shown !== key) {
    const view = await viewOf(path, job, key);
    if (address !== location.hash) return 0;
    shown = key;
    byId('actions').replaceChildren(...view.actions);
    byId('report').replaceChildren(...view.content);
  }
  return job?.state ? 200 : 2000;
}
