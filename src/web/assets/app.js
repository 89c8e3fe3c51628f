// Shows the view that the address names, keeps it current, and tells how the daemon is.

import { request, requestJson } from './api.js';
import { byId, element, onPress, setText } from './dom.js';
import * as job from './job.js';
import * as list from './list.js';

const HEALTH_MS = 2000;
/** How far the home view was scrolled when a job was opened. */
let homeScroll = 0;

/** Calls `work` again after the pause that it asks for, while the page can be seen. The result starts it afresh. */
function repeating(work) {
  let timer;
  let round = 0;
  return async function start() {
    clearTimeout(timer);
    const own = ++round;
    // The check of the daemon's health tells the user about a request that fails.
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

const refreshHealth = repeating(async () => {
  const health = await requestJson('/api/status', { timeout: 5000 }).catch((error) => ({ error }));
  const needsToken = health.error?.status === 401;
  const gone = health.warnings?.filter((warning) => warning.endsWith('box is gone')) ?? [];
  let alarm = health.paused ? `Nothing is being checked, because ${gone.join(' and ')}. Tell whoever runs the daemon.` : '';
  if (health.error && !needsToken) alarm = `${health.error.message} What you see may be out of date.`;
  setText(byId('alarm'), alarm);
  showWarnings(health.warnings?.filter((warning) => !gone.includes(warning)) ?? []);
  if (needsToken || !health.error) {
    document.body.classList.toggle('signed-out', needsToken);
    byId('sign-out').hidden = !health.has_token;
  }
  return HEALTH_MS;
});

function refreshAll() {
  refreshHealth();
  refreshView();
}

function route() {
  const [wasHome, isHome] = [!byId('home').hidden, !openJob()];
  if (wasHome) homeScroll = scrollY;
  byId('home').hidden = !isHome;
  byId('job').hidden = isHome;
  job.clear();
  if (isHome) byId('back').href = location.hash || '#?';
  else byId('back').focus();
  scrollTo(0, isHome ? homeScroll : 0);
  refreshView();
}

byId('sign-in').onsubmit = async (event) => {
  event.preventDefault();
  // A header holds bytes, so the token goes as UTF-8.
  const token = String.fromCharCode(...new TextEncoder().encode(byId('token').value));
  const answer = request('/api/login', { method: 'POST', headers: { Authorization: `Bearer ${token}` } });
  const fault = await answer.then(
    () => byId('sign-in').reset(),
    (error) => (error.status === 401 ? 'That is not the right token.' : error.message),
  );
  setText(byId('sign-in-note'), fault ?? '');
  refreshAll();
};

onPress(byId('sign-out'), () => request('/api/logout', { method: 'POST' }).then(() => location.reload(), refreshAll));
history.scrollRestoration = 'manual';
document.addEventListener('visibilitychange', refreshAll);
addEventListener('hashchange', route);
route();
refreshHealth();
