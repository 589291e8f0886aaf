/** The links that match some filters, a page at a time. */

import { call } from '../api.js';
import { fill, h } from '../ui/dom.js';
import { button, emptyState, errorState, loadingState } from '../ui/widgets.js';
import { linkRow } from './row.js';

/** @import { Link, User } from '../types.js' */
/** @typedef {{q: string, tag: string, status: string, owner: string}} Filters */
/** @typedef {{links: Link[], nextCursor: string | null}} Page */

const PAGE_SIZE = 25;
/** A search may have to pass many pages without a match. After so many, the user is asked. */
const REQUESTS_IN_A_ROW = 25;

/**
 * @param {Filters} filters
 * @param {object} view
 * @param {Promise<User[]>} view.owners to name beside their links
 * @param {() => unknown} view.clearFilters
 * @param {() => unknown} view.changed called when a link has been edited or deleted
 * @returns {HTMLElement} which stops loading when it is taken off the page
 */
export function linkList(filters, { owners, clearFilters, changed }) {
  const rows = h('ul', { class: 'links' });
  const foot = h('div');
  const element = h('div', { tabindex: -1 }, rows, foot);
  const shown = new Set();
  /** @type {string | null} '' before the first page, and null after the last */
  let cursor = '';
  let isLoading = false;

  function showFoot() {
    if (cursor !== null) {
      const label = rows.children.length ? 'Show more' : 'Search older links';
      fill(foot, h('div', { class: 'more' }, button(label, showMore)));
    } else if (rows.children.length) {
      fill(foot);
    } else if (filters.q || filters.tag || filters.status) {
      fill(foot, emptyState('search', 'No links match', 'Try other words, or fewer filters.',
        button('Clear the filters', clearFilters)));
    } else {
      fill(foot, emptyState('link', 'No links yet',
        'Paste a long link above and press Enter. It will appear here, with its clicks.'));
    }
  }

  /** @param {HTMLElement} row */
  function deleted(row) {
    const neighbour = row.nextElementSibling ?? row.previousElementSibling;
    row.remove();
    (neighbour?.querySelector('a') ?? element).focus();
    if (!isLoading) showFoot();
    changed();
  }

  async function loadPage() {
    isLoading = true;
    fill(foot, loadingState());
    const wanted = rows.children.length + PAGE_SIZE;
    try {
      for (let requests = 0; requests < REQUESTS_IN_A_ROW; requests++) {
        const query = { ...filters, cursor, limit: PAGE_SIZE };
        const page = /** @type {Page} */ (await call('GET', '/api/links', { query }));
        const users = await owners;
        for (const link of page.links.filter(({ shortUrl }) => !shown.has(shortUrl))) {
          const ownerName = users.find(({ id }) => id === link.ownerId)?.name;
          rows.append(linkRow(link, { owner: filters.owner, ownerName, edited: changed, deleted }));
          shown.add(link.shortUrl);
        }
        cursor = page.nextCursor;
        if (cursor === null || rows.children.length >= wanted || !element.isConnected) break;
      }
      showFoot();
    } catch (error) {
      fill(foot, errorState(error, showMore));
    }
    isLoading = false;
  }

  async function showMore() {
    const firstNew = rows.children.length;
    await loadPage();
    (rows.children[firstNew]?.querySelector('a') ?? foot.querySelector('button'))?.focus();
  }

  loadPage();
  return element;
}
