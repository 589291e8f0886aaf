/** Totals, and the links that are clicked most. */

import { call } from '../api.js';
import { linksCsv } from '../links/download.js';
import { nameOf } from '../links/labels.js';
import { otherUsers, ownerSelect } from '../links/owners.js';
import { place, placeOfLink, remember } from '../places.js';
import { ranking } from '../stats/ranking.js';
import { download, h } from '../ui/dom.js';
import { number, withoutScheme } from '../ui/format.js';
import { button, card, emptyState, figures, load, pageTitle } from '../ui/widgets.js';

/** @import { Me, Totals } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

const TOP_LINKS = 100, TOP_LINKS_AT_FIRST = 10;

/**
 * @param {Totals} totals
 * @returns {HTMLElement}
 */
function topLinksCard({ topLinks, clicks }) {
  if (!topLinks.length) {
    return card('Top links', null, emptyState('chart', 'No clicks yet',
      'Share a link, and the most clicked ones will show here.',
      h('a', { class: 'button', href: place('links') }, 'Shorten a link')));
  }
  const items = topLinks.map((link) => ({
    clicks: link.clicks ?? 0,
    label: [
      h('a', { href: placeOfLink(link), dir: 'auto' }, nameOf(link)),
      h('span', { class: 'hint' }, withoutScheme(link.shortUrl)),
    ],
  }));
  const save = () => download('top-links.csv', linksCsv(topLinks));
  return card('Top links', button('Download CSV', save, { icon: 'download' }),
    ranking(items, clicks, TOP_LINKS_AT_FIRST));
}

/**
 * @param {Me} me
 * @param {Record<string, string>} query
 * @returns {Child}
 */
export function overviewView(me, query) {
  const owner = me.user.admin ? ownerSelect(query.owner ?? '', otherUsers(me)) : null;
  const content = h('div', { class: 'overview stack' });
  const reload = load(content, async () => {
    const totals = /** @type {Totals} */ (
      await call('GET', '/api/me/totals', { query: { owner: owner?.value, limit: TOP_LINKS } }));
    const average = totals.clicks / (totals.links || 1);
    return [
      figures([
        ['Links', number(totals.links), 'not deleted'],
        ['Clicks', number(totals.clicks), 'by people, all time'],
        ['Clicks per link', number(Number(average.toFixed(average < 10 ? 1 : 0))), 'on average'],
        ['Bots', number(totals.botClicks), 'all time, kept apart'],
      ]),
      topLinksCard(totals),
    ];
  });
  owner?.addEventListener('change', () => {
    remember({ owner: owner.value });
    reload();
  });
  return [h('header', { class: 'spread' }, pageTitle('Overview'), owner), content];
}
