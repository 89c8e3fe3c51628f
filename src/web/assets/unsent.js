// Keeps the files of a sending that has failed, so that it goes on after a reload. A phone's photo has no other copy.

/** A browser may refuse to store anything. The sending then lasts as long as the page. */
function withStore(work) {
  return new Promise((resolve) => {
    const opening = indexedDB.open('unsent');
    opening.onupgradeneeded = () => opening.result.createObjectStore('sendings', { keyPath: 'folder' });
    opening.onerror = () => resolve();
    opening.onsuccess = () => {
      const transaction = opening.result.transaction('sendings', 'readwrite');
      const asked = work(transaction.objectStore('sendings'));
      transaction.oncomplete = () => resolve(asked.result);
      transaction.onabort = () => resolve();
    };
  }).catch(() => undefined);
}

export const keep = (sending) => withStore((store) => store.put(sending));
export const forget = (sending) => withStore((store) => store.delete(sending.folder));
export const all = async () => (await withStore((store) => store.getAll())) ?? [];
