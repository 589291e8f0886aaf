/** One link: what it is, what can be done with it, and its clicks. */

import { call, isRefusal, onLink } from '../api.js';
import { blockLink, deleteLink, editLink, unblockLink } from '../links/actions.js';
import { labelsOf, nameOf, shortLink } from '../links/labels.js';
import { EVERYONE, otherUsers } from '../links/owners.js';
import { openQrCode, qrThumbnail } from '../links/qr.js';
import { place } from '../places.js';
import { statsSection } from '../stats/section.js';
import { copyButton } from '../ui/copy.js';
import { fill, h, outsideLink } from '../ui/dom.js';
import { day, moment } from '../ui/format.js';
import { icon } from '../ui/icons.js';
import { button, emptyState, load, pageTitle } from '../ui/widgets.js';

/** @import { Link, Me, User } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

const YEAR_MS = 365 * 86_400_000;

/**
 * @param {Link} link
 * @param {User} [owner] if it is someone else
 * @returns {string}
 */
function lifeOf(link, owner) {
  const made = `Made ${day(link.createdAt)}${owner ? ` by ${owner.name}` : ''}`;
  if (!link.expiresAt) return `${made} · Never expires`;
  if (link.status === 'expired') return `${made} · Expired ${moment(link.expiresAt)}`;
  const isFarOff = Date.parse(link.expiresAt) - Date.now() > YEAR_MS;
  return `${made} · Expires ${(isFarOff ? day : moment)(link.expiresAt)}`;
}

/**
 * @param {Me} me
 * @param {Link} link
 * @param {(link: Link) => unknown} changed
 * @returns {HTMLElement}
 */
function actions(me, link, changed) {
  const [verb, toggleBlock] = link.status === 'blocked'
    ? ['Unblock', unblockLink]
    : ['Block', blockLink];
  return h('div', { class: 'buttons' },
    copyButton(link.shortUrl, 'primary'),
    button('QR code', () => openQrCode(link), { icon: 'qr' }),
    button('Edit', () => editLink(link, changed), { icon: 'edit' }),
    me.user.admin && button(verb, () => toggleBlock(link, changed), { icon: 'block' }),
    button('Delete', () => deleteLink(link, () => location.replace(place('links'))),
      { icon: 'trash', kind: 'apart' }));
}

/**
 * @param {Me} me
 * @param {Link} first
 * @param {User} [owner]
 * @returns {HTMLElement}
 */
function aboutCard(me, first, owner) {
  const element = h('section', { class: 'card about', tabindex: -1 });
  const thumbnail = qrThumbnail(first);

  /** @param {Link} link */
  function show(link) {
    const target = link.longUrl ?? '';
    fill(element,
      h('div', { class: 'stack' },
        pageTitle(nameOf(link)),
        h('div', {},
          h('p', { class: 'short' }, shortLink(link)),
          h('p', { class: 'target soft' },
            link.status === 'blocked' ? target : outsideLink(target, target))),
        h('p', { class: 'row' }, labelsOf(link, owner && EVERYONE),
          h('span', { class: 'hint' }, lifeOf(link, owner)))),
      thumbnail,
      link.blockReason && h('p', { class: 'notice bad' }, `Visitors are told: ${link.blockReason}`),
      actions(me, link, (changed) => {
        show(changed);
        element.focus();
      }));
  }
  show(first);
  return element;
}

/**
 * @param {Me} me
 * @param {Record<string, string>} query
 * @returns {Child}
 */
export function linkView(me, query) {
  const missing = () =>
    emptyState('search', 'There is no such link', 'It may belong to someone else.');
  const content = h('div', { class: 'stack' });
  load(content, async () => {
    if (!query.code) return missing();
    try {
      const key = { code: query.code, domain: query.domain };
      const link = /** @type {Link} */ (await call('GET', ...onLink('/api/links/{code}', key)));
      const others = link.ownerId === me.user.id ? [] : await otherUsers(me);
      const owner = others.find(({ id }) => id === link.ownerId);
      if (!content.isConnected) return null; // or it would set another page's title
      return [aboutCard(me, link, owner), statsSection(link, query)];
    } catch (error) {
      if (isRefusal(error, 404)) return missing();
      if (isRefusal(error, 410)) {
        return emptyState('trash', 'This link has been deleted', 'It leads nowhere now.');
      }
      throw error;
    }
  });
  return [h('a', { class: 'back', href: place('links') }, icon('back'), 'All links'), content];
}
