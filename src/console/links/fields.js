/** The options that a link is made with and that can be changed later. */

import { h } from '../ui/dom.js';
import { localInput } from '../ui/format.js';
import { VERBATIM, checkbox, field, input, select } from '../ui/forms.js';

/** @import { Link } from '../types.js' */

const ON_A_DATE = 'date';

/** @type {[expiresIn: string, label: string][]} */
const EXPIRIES = [
  ['1d', 'In a day'], ['7d', 'In a week'], ['30d', 'In 30 days'], ['365d', 'In a year'],
  ['never', 'Never'], [ON_A_DATE, 'On a date…'],
];

/**
 * @param {string} name
 * @param {string | null} [time]
 * @returns {HTMLInputElement}
 */
function timeInput(name, time = null) {
  return input(name, { type: 'datetime-local', max: '9999-12-31T23:59', value: localInput(time) });
}

/**
 * @param {Partial<Link>} link
 * @param {string} [usual] names the expiry that a new link gets by itself
 * @returns {HTMLElement} a choice, and beneath it a date if that is chosen
 */
function expiryField(link, usual) {
  const choice = usual
    ? select({ name: 'expiresIn' }, [['', usual], ...EXPIRIES])
    : select({ name: 'expiresIn' }, EXPIRIES, link.expiresAt ? ON_A_DATE : 'never');
  const date = timeInput('expiresAt', link.expiresAt);
  const dateField = field('Expiry date', date);
  dateField.classList.add('unlabelled');
  date.required = true;

  function follow() {
    dateField.hidden = date.disabled = choice.value !== ON_A_DATE;
  }
  choice.addEventListener('change', follow);
  follow();
  return h('div', { class: 'field' },
    field('Expires', choice, { subject: 'The expiry' }), dateField);
}

/**
 * @param {Partial<Link>} link
 * @param {string} [usualExpiry] for a new link
 * @returns {Record<string, HTMLElement>} title, tags, limits and switches
 */
export function optionFields(link, usualExpiry) {
  const password = input('password', {
    placeholder: link.hasPassword ? 'Unchanged' : 'None', ...VERBATIM,
  });
  return {
    title: field('Title', input('title', { value: link.title, dir: 'auto' }),
      { hint: 'Visitors do not see it.' }),
    tags: field('Tags', input('tags', { value: link.tags?.join(', '), autocapitalize: 'none' }),
      { hint: 'Separate them with commas.', subject: 'The list of tags' }),
    limits: h('div', { class: 'fields' },
      field('Starts', timeInput('startsAt', link.startsAt),
        { hint: 'Leave it empty to start at once.', subject: 'The start' }),
      expiryField(link, usualExpiry),
      field('Click limit',
        input('maxClicks', { type: 'number', min: 1, value: link.maxClicks, placeholder: 'None' }),
        { hint: 'The link ends after this many.' }),
      field('Password', password, { hint: 'Visitors must type it to go on.' })),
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
    ...values.expiresIn === ON_A_DATE
      ? { expiresAt: time(values.expiresAt) }
      : { expiresIn: values.expiresIn },
    maxClicks: values.maxClicks ? Number(values.maxClicks) : null,
    password: values.password || null,
    forwardQuery: 'forwardQuery' in values,
    permanent: 'permanent' in values,
  };
}
