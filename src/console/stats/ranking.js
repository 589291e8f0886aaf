/** A list of things by their clicks, each with a bar for its share. */

import { h } from '../ui/dom.js';
import { number, percent } from '../ui/format.js';
import { button } from '../ui/widgets.js';

/** @import { Child, Leaf } from '../ui/dom.js' */

/**
 * @param {{label: Child, clicks: number}[]} items
 * @param {number} total
 * @param {number} shownAtFirst
 * @returns {Leaf[]}
 */
export function ranking(items, total, shownAtFirst) {
  const rows = items.map(({ label, clicks }, i) => {
    const share = clicks / Math.max(total, clicks, 1);
    const row = h('li', { hidden: i >= shownAtFirst },
      h('span', { class: 'clip' }, label),
      h('b', {}, number(clicks)),
      h('span', { class: 'hint' }, percent(share)));
    row.style.setProperty('--share', `${100 * share}%`);
    return row;
  });
  const list = h('ol', { class: 'ranking', tabindex: -1 }, rows);
  const more = button(`Show all ${number(rows.length)}`, () => {
    for (const row of rows) row.hidden = false;
    more.remove();
    list.focus();
  });
  return [list, rows.length > shownAtFirst && more];
}
