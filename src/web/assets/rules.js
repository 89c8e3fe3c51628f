// The editor's extra rules. It offers those for the whole grid, and keeps any others that came with a puzzle.

import { requestJson } from './api.js';
import { byId, element, setText } from './dom.js';
import { ruleList, toFields } from './puzzle.js';

const OFFERED = {
  diagonal: 'Diagonals (X)',
  windoku: 'Windoku',
  disjoint: 'Disjoint groups',
  centerdot: 'Centre dot',
  asterisk: 'Asterisk',
  antiknight: 'Anti-knight',
  antiking: 'Anti-king',
  nonconsecutive: 'Non-consecutive',
};

const boxes = Object.keys(OFFERED).map((name) => element('input', { type: 'checkbox', value: name }));
byId('rule-list').append(...boxes.map((box) => element('label', {}, box, ` ${OFFERED[box.value]}`)));

/** The puzzle with the rules that are ticked. */
export function withTicked(puzzle) {
  const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
  return { ...puzzle, rules: [...ticked, ...ruleList(puzzle).filter((rule) => !(rule in OFFERED))].join(' ') };
}

/** The server's last answer, and the question that it is for. */
let known = {};

/**
 * Shows the rules, and gives the cells that break them and any fault, as far as those are known yet.
 * `redraw` is called when the server has told more.
 */
export function draw(puzzle, redraw) {
  const list = ruleList(puzzle);
  for (const box of boxes) box.checked = list.includes(box.value);
  const names = new Set(list.map((rule) => rule.match(/\w+/)[0]));
  setText(byId('rule-names'), [...names].map((name) => OFFERED[name] ?? name).join(', ') || 'none');
  const body = list.length ? JSON.stringify(toFields(puzzle)) : undefined;
  if (body === known.body) return known;
  known = { body };
  const show = (answer) => {
    if (body !== known.body) return;
    known = { body, ...answer };
    // The server has made this drawing from nothing but numbers.
    byId('drawing').innerHTML = answer.drawing ?? '';
    if (body) redraw();
  };
  const fail = (error) => show({ fault: error.isPassing ? undefined : error.message });
  if (body) requestJson('/api/rules', { method: 'POST', body }).then(show, fail);
  else show({});
  return known;
}
