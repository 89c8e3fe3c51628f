// Helpers for the document. Users' text must only ever become text nodes, which `element` sees to.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

/** Leaves an equal text alone, so that a screen reader does not say it again. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** The second click of a double click is dropped. It may land on a button that the first one brought up. */
export function onPress(node, work) {
  node.addEventListener('click', (event) => {
    event.preventDefault();
    if (event.detail <= 1) work();
  });
  return node;
}

export const button = (label, work, className = '') =>
  onPress(element('button', { type: 'button', className }, label), work);

/** Each sending has a folder of its own, which means nothing to a person. `send.js` names them. */
export const withoutFolders = (text) => text.replaceAll(/web\/\d{4}-\d\d-\d\dT\d{6}-\w+\//g, '');

export const localTime = (time) => new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });

/** Such as `1 job` or `2,000 jobs`. */
export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;
