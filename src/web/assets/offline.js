// The service worker, which lets the page open while the server is down. The server puts `PATHS` before this.
/* global PATHS */

const CACHE = 'page';
const PATIENCE_MS = 4000;

/** The server's copy comes first, so that the page is never older than the server. */
async function fetchOrRecall(path) {
  const cache = await caches.open(CACHE);
  const fresh = await fetch(path, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => undefined);
  if (fresh?.ok) await cache.put(path, fresh.clone()).catch(() => undefined);
  // A proxy answers for a server that is down.
  return fresh?.status < 500 ? fresh : ((await cache.match(path)) ?? fresh ?? fetch(path));
}

addEventListener('install', (event) => {
  self.skipWaiting();
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(PATHS)));
});

addEventListener('fetch', (event) => {
  const { pathname } = new URL(event.request.url);
  if (event.request.method === 'GET' && PATHS.includes(pathname)) event.respondWith(fetchOrRecall(pathname));
});
