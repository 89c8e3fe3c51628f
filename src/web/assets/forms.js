// The tabs, and the ways to send that need no grid: files, folders, a photo and pasted text.

import { byId, onPress } from './dom.js';
import { recall, store } from './draft.js';
import { sendFiles, sendTexts } from './send.js';

/** More would crowd the drafts out of the browser's storage. */
const MAX_KEPT_TEXT = 100_000;

/** @param {'editor' | 'files' | 'paste'} tab */
export function showTab(tab) {
  for (const radio of document.getElementsByName('tab')) {
    radio.checked = radio.value === tab;
    byId(radio.value).hidden = !radio.checked;
  }
  store('tab', tab);
}

const pasted = () => ({ text: byId('text').value, map: byId('map').value });
const ifShort = (texts) => (texts.text.length + texts.map.length <= MAX_KEPT_TEXT ? texts : undefined);

/** Puts other text in the form, and offers to bring back what was there. */
export function replacePasted(texts) {
  const old = pasted();
  const isLost = old.text + old.map && JSON.stringify(old) !== JSON.stringify(texts);
  if (isLost) store('replaced', ifShort(old) ?? null);
  byId('restore').hidden = !recall('replaced');
  setPasted(texts);
}

function restorePasted() {
  const earlier = recall('replaced');
  store('replaced', null);
  replacePasted(earlier);
}

function setPasted(texts) {
  byId('text').value = texts.text;
  byId('map').value = texts.map;
  store('pasted', ifShort(texts) ?? null);
}

async function sendPasted() {
  if (!byId('text').reportValidity()) return;
  const texts = pasted();
  byId('send-text').disabled = true;
  const isSent = await sendTexts('pasted', texts, ifShort(texts));
  byId('send-text').disabled = false;
  // A map that stayed would be taken for that of the next puzzle.
  if (isSent && pasted().text === texts.text) setPasted({ text: '', map: '' });
}

/** The files of a dropped file or folder, named by their paths. */
async function filesIn(entry) {
  if (entry.isFile) return [{ name: entry.fullPath.slice(1), file: await new Promise(entry.file.bind(entry)) }];
  const reader = entry.createReader();
  const files = [];
  // A browser gives a large folder's entries in parts.
  for (let part; (part = await new Promise(reader.readEntries.bind(reader))).length; ) {
    files.push(...(await Promise.all(part.map(filesIn))).flat());
  }
  return files;
}

const named = (file) => ({ name: file.webkitRelativePath || file.name, file });

async function drop(event) {
  if (!event.dataTransfer.types.includes('Files')) return;
  event.preventDefault();
  const items = [...event.dataTransfer.items].filter((item) => item.kind === 'file');
  const read = (item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : named(item.getAsFile());
  };
  sendFiles((await Promise.all(items.map(read))).flat());
}

for (const radio of document.getElementsByName('tab')) radio.onchange = () => showTab(radio.value);
for (const opener of document.querySelectorAll('[data-opens]')) {
  const picker = byId(opener.dataset.opens);
  onPress(opener, () => picker.click());
  picker.onchange = () => {
    if (picker.files.length) sendFiles([...picker.files].map(named));
    picker.value = '';
  };
}
addEventListener('dragover', (event) => event.dataTransfer.types.includes('Files') && event.preventDefault());
addEventListener('drop', drop);
byId('paste').oninput = () => store('pasted', ifShort(pasted()) ?? null);
onPress(byId('send-text'), sendPasted);
onPress(byId('restore'), restorePasted);
byId('restore').hidden = !recall('replaced');
setPasted(recall('pasted') ?? { text: '', map: '' });
showTab(recall('tab') ?? 'editor');
