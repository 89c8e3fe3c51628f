// The tool that paints a jigsaw's regions. `editor.js` says what a tool is.

import * as cursor from './cursor.js';
import * as draft from './draft.js';
import { digitOf, regionAreas, regionName } from './puzzle.js';

/** The region that is being painted. Until one is chosen, a finger scrolls the page and changes nothing. */
let brush;

function paint(cell, options) {
  const puzzle = draft.current();
  const doubtful = puzzle.doubtful.filter((it) => it !== cell || !puzzle.hasDoubtfulWalls);
  return draft.change({ ...puzzle, regions: puzzle.regions.with(cell, brush), doubtful }, options);
}

function type(key) {
  const region = digitOf({ ...draft.current(), symbols: 'letters' }, key) - 1;
  if (key === 'Enter') return cursor.nextRow();
  if (key === 'Backspace') return void cursor.takeBack();
  if (key === ' ') return cursor.advance();
  if (region < 0) return `“${key}” is no region of this grid.`;
  if (cursor.isPastEnd) return cursor.PAST_END;
  brush = region;
  paint(cursor.cell);
  cursor.advance();
}

const keys = (puzzle) =>
  regionAreas(puzzle).map((area, region) => ({
    label: regionName(region),
    detail: `${area}/${puzzle.size}`,
    region,
    isUneven: area !== puzzle.size,
    isPressed: region === brush,
    press: () => void (brush = region),
  }));

export const regions = {
  start: () => (brush = undefined),
  draws: () => brush !== undefined,
  press: paint,
  drag: paint,
  keys,
  type,
  status: () => (brush === undefined ? 'Choose a letter, then press or drag over its cells.' : `Painting ${regionName(brush)}.`),
};

/** What is wrong with the regions, if anything is. */
export function unevenRegions(puzzle) {
  const uneven = regionAreas(puzzle).flatMap((area, it) => (area === puzzle.size ? [] : `${regionName(it)} has ${area}`));
  return uneven.length ? `Each region needs ${puzzle.size} cells, but ${uneven.join(', ')}.` : undefined;
}
