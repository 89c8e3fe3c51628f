// Shows the view that the address names, keeps it current, and tells how the server is.

import { request, requestJson } from './api.js';
import { byId, element, onPress, setText } from './dom.js';
import { recall, store } from './draft.js';
import * as job from './job.js';
import * as list from './list.js';
import './presses.js';

const HEALTH_MS = 2000;
const KEPT = 'Photos and puzzles that are not sent yet are kept.';
/** How far each view was scrolled when it was left, by its job. */
const places = new Map();
let shownJob;
let isSignedOut = false;

/** Calls `work` again after the pause that it asks for, while the page can be seen. The result starts it afresh. */
function repeating(work) {
  let timer;
  let round = 0;
  return async function start() {
    clearTimeout(timer);
    const own = ++round;
    // The check of the server's health tells the user about a request that fails.
    const pause = await work().catch((error) => (error.status === undefined && reportError(error), 1000));
    if (own === round && !document.hidden) timer = setTimeout(start, pause);
  };
}

const openJob = () => location.hash.match(/^#job\/(.+)/)?.[1];
const refreshView = repeating(() => (openJob() ? job.refresh(openJob()) : list.refresh()));

function showWarnings(warnings) {
  byId('warnings').hidden = warnings.length === 0;
  if (byId('warning-list').textContent === warnings.join('')) return;
  byId('warning-list').replaceChildren(...warnings.map((warning) => element('li', {}, warning)));
}

/** Only the server can remove its cookie. Until it has, the page shows nothing, and keeps asking. */
async function finishSignOut() {
  if (!recall('isSigningOut')) return;
  await request('/api/logout', { method: 'POST' });
  store('isSigningOut', false);
  location.reload();
}

function showSignIn() {
  document.body.classList.toggle('signed-out', isSignedOut || Boolean(recall('isSigningOut')));
  byId('sign-out').hidden = !recall('hasToken');
}

const refreshHealth = repeating(async () => {
  const answer = finishSignOut().then(() => requestJson('/api/status', { timeout: 5000 }));
  const health = await answer.catch((error) => ({ error }));
  const needsToken = health.error?.status === 401;
  const gone = health.warnings?.filter((warning) => warning.endsWith('box is gone')) ?? [];
  let alarm = health.paused ? `Nothing is being checked, because ${gone.join(' and ')}. Tell whoever runs the server.` : '';
  if (health.error && !needsToken) alarm = `${health.error.message} ${KEPT}`;
  setText(byId('alarm'), alarm);
  showWarnings(health.warnings?.filter((warning) => !gone.includes(warning)) ?? []);
  if (needsToken || !health.error) isSignedOut = needsToken;
  if (!health.error) store('hasToken', health.has_token);
  showSignIn();
  return HEALTH_MS;
});

function refreshAll() {
  refreshHealth();
  refreshView();
}

async function route() {
  places.set(shownJob, scrollY);
  const opened = (shownJob = openJob());
  byId('home').hidden = Boolean(opened);
  byId('job').hidden = !opened;
  job.clear();
  byId('zoom').close();
  if (opened) byId('back').focus();
  else byId('back').href = location.hash || '#?';
  const place = places.get(opened) ?? 0;
  scrollTo(0, place);
  await refreshView();
  // A report has its length only now.
  if (opened && opened === shownJob && place) scrollTo(0, place);
}

byId('sign-in').onsubmit = async (event) => {
  event.preventDefault();
  // A header holds bytes, so the token goes as UTF-8.
  const token = String.fromCharCode(...new TextEncoder().encode(byId('token').value));
  const answer = request('/api/login', { method: 'POST', headers: { Authorization: `Bearer ${token}` } });
  const fault = await answer.then(
    () => (store('isSigningOut', false), byId('sign-in').reset()),
    (error) => (error.status === 401 ? 'That is not the right token.' : error.message),
  );
  setText(byId('sign-in-note'), fault ?? '');
  refreshAll();
};

onPress(byId('sign-out'), () => {
  store('isSigningOut', true);
  showSignIn();
  refreshHealth();
});
// A browser has this only with HTTPS, or on its own machine. Without it, the page needs the server to open.
navigator.serviceWorker?.register('/offline.js').catch(() => undefined);
history.scrollRestoration = 'manual';
document.addEventListener('visibilitychange', refreshAll);
addEventListener('hashchange', route);
showSignIn();
route();
refreshHealth();
