/** Forms whose errors appear by their field. A field is named as the API's member is. */

import { Problem } from '../api.js';
import { h, newId } from './dom.js';
import { sentence } from './format.js';
import { messageOf } from './widgets.js';

/** @import { Child, Props } from './dom.js' */
/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/** @type {[RegExp, string][]} The API's causes that a programmer's words would obscure. */
const PLAIN_CAUSES = [
  [/^has no scheme.*/, 'must start with https:// or http://'],
  [/^has a scheme.*/, 'must be a web address, starting with https:// or http://'],
  [/^has (no host|nothing after its scheme).*/, 'needs a site, as in https://example.com'],
  [/^has an empty label.*/, 'has a dot too many in the name of its site'],
  [/^has a control character.*/, 'has a tab, a line break or another invisible character'],
  [/^is longer than (\S+) bytes.*/, 'is too long: the limit is $1 plain letters'],
  [/^has a tag longer than (\S+) bytes/, 'has one that is too long: the limit is $1 plain letters'],
  [/^must be (\d+) to (\d+) bytes long/, 'must be $1 to $2 characters long'],
  [/^must be one line.* (\d+) bytes/, 'must be one line of at most $1 plain letters'],
  [/\bhost\b/, 'site name'],
];

/**
 * A control with its label and a place for its error.
 * @param {string} label
 * @param {Control} control
 * @param {{hint?: string, subject?: string, before?: Child, after?: Child}} [options] subject is
 *   what an error calls the field; before and after stand in line with the control
 * @returns {HTMLElement}
 */
export function field(label, control, { hint, subject, before, after } = {}) {
  const id = control.id = newId();
  control.dataset.subject = subject ?? `The ${label.toLowerCase()}`;
  control.setAttribute('aria-describedby', hint ? `${id}-error ${id}-hint` : `${id}-error`);
  return h('div', { class: 'field' },
    h('label', { for: id }, label),
    before || after ? h('div', { class: 'joined' }, before, control, after) : control,
    h('p', { id: `${id}-error`, class: 'error', role: 'alert' }),
    hint && h('p', { id: `${id}-hint`, class: 'hint' }, hint));
}

/**
 * @param {string} name
 * @param {Props} [props]
 * @returns {HTMLInputElement}
 */
export function input(name, props = {}) {
  return h('input', { name, autocomplete: 'off', ...props });
}

/** Props for text that a phone's keyboard must not improve. */
export const VERBATIM = { autocapitalize: 'none', autocorrect: 'off', spellcheck: 'false' };

/**
 * @param {Props} props
 * @param {[value: string, label: string][]} choices
 * @param {string} [chosen]
 * @returns {HTMLSelectElement}
 */
export function select(props, choices, chosen) {
  return h('select', props, choices.map(([value, label]) =>
    h('option', { value, selected: value === chosen }, label)));
}

/**
 * @param {string} name
 * @param {string} label
 * @param {{hint?: string, checked?: boolean}} [options]
 * @returns {HTMLElement}
 */
export function checkbox(name, label, { hint, checked } = {}) {
  return h('label', { class: 'check' }, h('input', { type: 'checkbox', name, checked }),
    h('span', {}, label, hint && h('span', { class: 'hint' }, hint)));
}

/**
 * @param {string} label
 * @param {string} [kind]
 * @returns {HTMLButtonElement}
 */
export function submitButton(label, kind = 'primary') {
  return h('button', { class: kind }, label);
}

/**
 * What the browser can tell is wrong. A half-typed date reads as empty, and must not pass for none.
 * @param {HTMLInputElement} control
 * @returns {string} worded to follow the field's subject
 */
function causeOfInvalid({ validity, type }) {
  if (validity.valueMissing && !validity.badInput) return 'is missing';
  if (type === 'number') return 'must be a whole number above zero';
  if (validity.rangeOverflow) return 'is too late';
  return type === 'date' ? 'must be a whole date' : 'needs both a date and a time';
}

/**
 * @param {HTMLFormElement} element
 * @param {unknown} error
 * @returns {boolean} whether one of the form's fields is at fault
 */
function showByField(element, error) {
  if (!(error instanceof Problem) || !error.member) return false;
  const control = element.elements.namedItem(error.member);
  const place = control instanceof HTMLElement && document.getElementById(`${control.id}-error`);
  if (!place) return false;

  const cause = error.reason
    && PLAIN_CAUSES.reduce((text, [jargon, plain]) => text.replace(jargon, plain), error.reason);
  place.textContent = cause ? sentence(`${control.dataset.subject} ${cause}`) : error.message;
  control.setAttribute('aria-invalid', 'true');
  control.closest('details')?.setAttribute('open', '');
  control.focus();
  return true;
}

/**
 * @param {string} member
 * @param {string} cause worded to follow the field's subject
 * @returns {Problem} for a form's action to throw
 */
export function mistake(member, cause) {
  return new Problem({ member, detail: `${member} ${cause}` });
}

/** @param {HTMLFormElement} element */
function clearErrors(element) {
  for (const place of element.querySelectorAll('.error')) place.replaceChildren();
  for (const control of element.querySelectorAll('[aria-invalid]')) {
    control.removeAttribute('aria-invalid');
  }
}

/**
 * @param {HTMLFormElement} element
 * @returns {Record<string, string>} by name; a box that is not ticked has none
 */
export function valuesOf(element) {
  return Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, `${value}`]));
}

/**
 * A form that runs one action at a time, and shows what the action throws.
 * @param {(values: Record<string, string>) => unknown} action
 * @param {Child} fields
 * @param {Child} [buttons]
 * @returns {HTMLFormElement}
 */
export function form(action, fields, buttons) {
  const general = h('p', { class: 'error general', role: 'alert' });
  const element = h('form', { novalidate: true }, fields, general,
    buttons && h('div', { class: 'buttons' }, buttons));

  element.addEventListener('input', () => clearErrors(element));
  element.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (element.hasAttribute('aria-busy')) return;
    element.setAttribute('aria-busy', 'true');
    clearErrors(element);
    try {
      const invalid = element.querySelector('input:invalid');
      if (invalid instanceof HTMLInputElement) throw mistake(invalid.name, causeOfInvalid(invalid));
      await action(valuesOf(element));
    } catch (error) {
      if (!showByField(element, error)) general.textContent = messageOf(error);
    }
    element.removeAttribute('aria-busy');
  });
  return element;
}

/**
 * @param {Record<string, unknown>} before
 * @param {Record<string, unknown>} after
 * @returns {Record<string, unknown>} the members of after that differ
 */
export function changes(before, after) {
  return Object.fromEntries(Object.entries(after)
    .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name])));
}
