/** One link in the list. */

import { placeOfLink } from '../places.js';
import { copyButton } from '../ui/copy.js';
import { fill, h } from '../ui/dom.js';
import { day, number, withoutScheme } from '../ui/format.js';
import { iconButton } from '../ui/widgets.js';
import { deleteLink, editLink } from './actions.js';
import { labelsOf, nameOf, shortLink, siteOf } from './labels.js';
import { openQrCode } from './qr.js';

/** @import { Link } from '../types.js' */

const TONES = ['info', 'good', 'warn', 'plum', 'teal'];

/**
 * A site's initial, always in the same colour. Its own icon would have to come from the site.
 * @param {Link} link
 * @returns {HTMLElement}
 */
function mark(link) {
  const site = siteOf(link) || link.code;
  const sum = [...site].reduce((total, letter) => total + letter.charCodeAt(0), 0);
  return h('span', { class: `mark ${TONES[sum % TONES.length]}`, 'aria-hidden': 'true' }, site[0]);
}

/**
 * @param {Link} first
 * @param {object} list
 * @param {string} list.owner whose links it lists
 * @param {string} [list.ownerName] of this link, if that is worth saying
 * @param {() => unknown} list.edited
 * @param {(row: HTMLElement) => unknown} list.deleted
 * @returns {HTMLLIElement}
 */
export function linkRow(first, { owner, ownerName, edited, deleted }) {
  const row = h('li');

  /**
   * @param {Link} link
   * @returns {HTMLElement} its Edit button
   */
  function show(link) {
    const href = placeOfLink(link), clicks = link.clicks ?? 0, target = link.longUrl ?? '';
    const edit = iconButton('edit', 'Edit', () => editLink(link, (changed) => {
      show(changed).focus();
      edited();
    }));
    fill(row,
      mark(link),
      h('div', { class: 'text' },
        h('h3', { class: 'clip', dir: 'auto' }, h('a', { href }, nameOf(link))),
        h('p', { class: 'addresses' },
          h('span', { class: 'clip' }, shortLink(link)),
          h('span', { class: 'soft clip', title: target }, withoutScheme(target))),
        h('p', { class: 'labels row' }, labelsOf(link, owner),
          h('span', { class: 'hint' }, day(link.createdAt), ownerName && ` by ${ownerName}`))),
      h('a', { class: 'clicks', href, tabindex: -1 },
        number(clicks), ' ', h('span', { class: 'hint' }, clicks === 1 ? 'click' : 'clicks')),
      h('div', { class: 'tools', role: 'group', 'aria-label': nameOf(link) },
        copyButton(link.shortUrl, 'bare'),
        iconButton('qr', 'QR code', () => openQrCode(link)),
        edit,
        iconButton('trash', 'Delete', () => deleteLink(link, () => deleted(row)))));
    return edit;
  }
  show(first);
  return row;
}
