/** The options that a link is made with and that can be changed later. */

import { h } from '../ui/dom.js';
import { localInput } from '../ui/format.js';
import { VERBATIM, checkbox, field, input } from '../ui/forms.js';

/** @import { Link } from '../types.js' */

/**
 * @param {Partial<Link>} link
 * @param {string} expiryHint
 * @returns {Record<string, HTMLElement>} a field for each option, by the API's name for it
 */
export function optionFields(link, expiryHint) {
  /** @type {(name: 'startsAt' | 'expiresAt') => HTMLInputElement} */
  const time = (name) => input(name,
    { type: 'datetime-local', max: '9999-12-30T00:00', value: localInput(link[name] ?? null) });
  const password = input('password', {
    placeholder: link.hasPassword ? 'Unchanged' : 'None', ...VERBATIM,
  });
  return {
    title: field('Title', input('title', { value: link.title, dir: 'auto' }),
      { hint: 'Visitors do not see it.' }),
    tags: field('Tags', input('tags', { value: link.tags?.join(', '), autocapitalize: 'none' }),
      { hint: 'Separate them with commas.', subject: 'The list of tags' }),
    startsAt: field('Starts', time('startsAt'),
      { hint: 'Leave it empty to start at once.', subject: 'The start' }),
    expiresAt: field('Expires', time('expiresAt'), { hint: expiryHint, subject: 'The expiry' }),
    maxClicks: field('Click limit',
      input('maxClicks', { type: 'number', min: 1, value: link.maxClicks, placeholder: 'None' }),
      { hint: 'The link ends after this many.' }),
    password: field('Password', password, { hint: 'Visitors must type it to go on.' }),
    switches: h('div', { class: 'fields' },
      checkbox('forwardQuery', 'Pass parameters on', {
        checked: link.forwardQuery,
        hint: 'What follows a ? in the short link is added to the long one.',
      }),
      checkbox('permanent', 'Permanent redirect', {
        checked: link.permanent,
        hint: 'Browsers remember it, so repeat visits may not be counted.',
      })),
  };
}

/**
 * @param {Record<string, string>} values of a form with those fields
 * @returns {Record<string, unknown>} the API's members, where null is none
 */
export function optionMembers(values) {
  /** @type {(local: string) => string | null} */
  const time = (local) => local ? new Date(local).toISOString() : null;
  return {
    title: values.title.trim() || null,
    tags: values.tags.split(',').map((tag) => tag.trim()).filter(Boolean),
    startsAt: time(values.startsAt),
    expiresAt: time(values.expiresAt),
    maxClicks: values.maxClicks ? Number(values.maxClicks) : null,
    password: values.password || null,
    forwardQuery: 'forwardQuery' in values,
    permanent: 'permanent' in values,
  };
}
