/** The first view: the box that shortens, and the list with its filters. */

import { call } from '../api.js';
import { downloadButton } from '../links/download.js';
import { STATUSES } from '../links/labels.js';
import { linkList } from '../links/list.js';
import { otherUsers, ownerSelect } from '../links/owners.js';
import { shortenBox } from '../links/shorten-box.js';
import { remember } from '../places.js';
import { fill, h } from '../ui/dom.js';
import { VERBATIM, input, select } from '../ui/forms.js';
import { icon } from '../ui/icons.js';
import { card } from '../ui/widgets.js';

/** @import { Filters } from '../links/list.js' */
/** @import { Me, Tag } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

const TYPING_PAUSE_MS = 250;

/**
 * @param {HTMLSelectElement} element
 * @param {string[]} names
 * @param {string} chosen stays a choice even if no link has it
 */
function offerTags(element, names, chosen) {
  fill(element, [...new Set(['', ...names, chosen])].map((name) =>
    h('option', { value: name, selected: name === chosen }, name || 'All tags')));
}

/**
 * @param {Me} me
 * @param {Record<string, string>} query
 * @returns {Child}
 */
export function linksView(me, query) {
  const owners = otherUsers(me);
  const search = input('q', {
    type: 'search', value: query.q, placeholder: 'Search links', 'aria-label': 'Search links',
    ...VERBATIM,
  });
  const tag = select({ name: 'tag', 'aria-label': 'Tag' }, []);
  const states = Object.entries(STATUSES).filter(([name]) => name !== 'deleted');
  const status = select({ name: 'status', 'aria-label': 'State' },
    [['', 'All states'], ...states.map(([name, [label]]) => /** @type {[string, string]} */ (
      [name, label]))], query.status);
  const owner = me.user.admin ? ownerSelect(query.owner ?? '', owners) : null;
  const results = h('div');
  let pause = 0;

  /** @returns {Filters} */
  function filters() {
    const ownerName = owner ? owner.value || me.user.name : '';
    return { q: search.value.trim(), tag: tag.value, status: status.value, owner: ownerName };
  }

  function showList() {
    clearTimeout(pause);
    if (results.isConnected) remember({ ...filters(), owner: owner?.value });
    fill(results, linkList(filters(), {
      owners,
      changed: loadTags,
      clearFilters() {
        clearFilters();
        search.focus();
      },
    }));
  }

  function clearFilters() {
    search.value = tag.value = status.value = '';
    showList();
  }

  async function loadTags() {
    // If the service is down the list says so, and the tags on offer stay as they are.
    const answer = /** @type {{tags: Tag[]} | null} */ (
      await call('GET', '/api/me/tags', { query: { owner: filters().owner } }).catch(() => null));
    if (answer) offerTags(tag, answer.tags.map(({ name }) => name), tag.value);
  }

  function showNewLink() {
    if (owner) owner.value = '';
    clearFilters();
    loadTags();
  }

  search.addEventListener('input', () => {
    clearTimeout(pause);
    pause = setTimeout(showList, TYPING_PAUSE_MS);
  });
  for (const choice of [tag, status, owner]) choice?.addEventListener('change', showList);
  owner?.addEventListener('change', loadTags);
  offerTags(tag, [], query.tag ?? '');
  loadTags();
  showList();

  const tools = h('div', { class: 'filters row', role: 'search' },
    h('div', { class: 'search' }, icon('search'), search), tag, status, owner,
    downloadButton(filters));
  return [shortenBox(me, showNewLink), card('Links', tools, results)];
}
