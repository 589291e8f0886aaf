/** Links as a spreadsheet. */

import { call } from '../api.js';
import { csv } from '../ui/csv.js';
import { download } from '../ui/dom.js';
import { number } from '../ui/format.js';
import { iconButton, messageOf, toast } from '../ui/widgets.js';
import { STATUSES } from './labels.js';

/** @import { Link } from '../types.js' */
/** @import { Filters, Page } from './list.js' */

const PAGE_SIZE = 1000, MOST_PAGES = 100;

/**
 * It has all that guards a link, under names that `brevisctl import` knows.
 * @param {Link[]} links
 * @returns {Blob}
 */
export function linksCsv(links) {
  return csv([
    ['Short link', 'Long link', 'Title', 'Tags', 'State', 'Made (UTC)', 'Clicks',
      'Starts', 'Expires', 'Click limit', 'Used clicks', 'Password', 'Permanent', 'Forward query'],
    ...links.map((link) => [link.shortUrl, link.longUrl, link.title, link.tags.join(', '),
      STATUSES[link.status][0], link.createdAt.slice(0, 'yyyy-mm-dd'.length), link.clicks ?? 0,
      link.startsAt, link.expiresAt, link.maxClicks, link.usedClicks,
      ...[link.hasPassword, link.permanent, link.forwardQuery].map((on) => (on ? 'yes' : 'no'))]),
  ]);
}

/**
 * @param {Filters} filters
 * @returns {Promise<Link[]>} all that match, never some of them
 */
async function fetchAll(filters) {
  const links = new Map();
  let cursor = '';
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const query = { ...filters, cursor, limit: PAGE_SIZE };
    const page = /** @type {Page} */ (await call('GET', '/api/links', { query }));
    for (const link of page.links) links.set(link.shortUrl, link);
    if (!page.nextCursor) return [...links.values()];
    cursor = page.nextCursor;
  }
  throw new Error(links.size < PAGE_SIZE * MOST_PAGES
    ? 'There are too many links to search for a download. Choose a tag.'
    : `A download holds up to ${number(PAGE_SIZE * MOST_PAGES)} links. Choose a tag.`);
}

/**
 * @param {() => Filters} filters
 * @returns {HTMLButtonElement}
 */
export function downloadButton(filters) {
  const element = iconButton('download', 'Download these links as CSV', async () => {
    if (element.hasAttribute('aria-busy')) return;
    element.setAttribute('aria-busy', 'true');
    try {
      download('links.csv', linksCsv(await fetchAll(filters())));
    } catch (error) {
      toast(messageOf(error), 'warning');
    }
    element.removeAttribute('aria-busy');
  });
  return element;
}
