/** The console's addresses. Each is a fragment, so the web server needs no rules for them. */

import { queryString } from './api.js';

/** @import { Query } from './api.js' */
/** @import { Link } from './types.js' */

/**
 * @param {string} view
 * @param {Query} [query]
 * @returns {string}
 */
export function place(view, query = {}) {
  return `#/${view}${queryString(query)}`;
}

/**
 * @param {Link} link
 * @returns {string}
 */
export function placeOfLink({ code, domain }) {
  return place('link', { code, domain });
}

/** @returns {{view: string, query: Record<string, string>}} */
export function currentPlace() {
  const [, view, query] = /^#?\/?([^?]*)(.*)$/.exec(location.hash) ?? [];
  return { view: view || 'links', query: Object.fromEntries(new URLSearchParams(query)) };
}

/**
 * Notes a view's choices in the address, for a reload or Back, without showing the view anew.
 * @param {Query} changes
 */
export function remember(changes) {
  const { view, query } = currentPlace();
  history.replaceState(null, '', place(view, { ...query, ...changes }));
}
