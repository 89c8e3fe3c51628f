// Keeps a press from landing on something that the person did not aim at.

import { byId } from './dom.js';

const DOUBLE_MS = 600;
const DOUBLE_PIXELS = 30;

// The notices are above all else. The page is scrolled as they grow, so that nothing moves under a finger.
let noticesHeight = 0;
new ResizeObserver(([{ contentRect }]) => {
  scrollBy(0, contentRect.height - noticesHeight);
  noticesHeight = contentRect.height;
}).observe(byId('notices'));

/** The last press, if it was on a button or a link. */
let last;
let isStray = false;

/** The second half of a double press is dropped if the first has put something else in its place. */
function notePress({ clientX: x, clientY: y, timeStamp, target }) {
  const isDouble = last && timeStamp - last.timeStamp < DOUBLE_MS && Math.hypot(x - last.x, y - last.y) < DOUBLE_PIXELS;
  isStray = isDouble && !last.control.contains(document.elementFromPoint(last.x, last.y));
  const control = isStray ? last.control : target.closest('button, a');
  last = control && { x, y, timeStamp, control };
}

function dropIfStray(event) {
  if (!isStray || !event.isTrusted) return;
  isStray = event.type !== 'click';
  event.stopPropagation();
  event.preventDefault();
}

addEventListener('pointerdown', notePress, true);
addEventListener('keydown', () => (isStray = false), true);
for (const type of ['pointerdown', 'mousedown', 'click']) addEventListener(type, dropIfStray, true);
