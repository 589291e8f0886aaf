/** One's own API keys and password. */

import { call, send } from '../api.js';
import { copyButton, copyField } from '../ui/copy.js';
import { openDialog, openForm } from '../ui/dialogs.js';
import { h } from '../ui/dom.js';
import { day } from '../ui/format.js';
import { field, form, input, mistake, submitButton } from '../ui/forms.js';
import { button, card, emptyState, load, pageTitle, table, toast } from '../ui/widgets.js';

/** @import { Key, Me } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

/** @param {() => unknown} done */
function createKey(done) {
  openForm({
    title: 'New API key',
    verb: 'Create the key',
    action: (body) => call('POST', '/api/me/keys', { body }),
    /** @param {{key: string}} created */
    done({ key }) {
      openDialog('Your new key',
        copyField('Key', key, copyButton(key, 'primary')),
        h('p', { class: 'notice warn' },
          'Copy it now: it is never shown again. Whoever has it can do all that you can.'));
      done();
    },
  }, field('Name', input('label'), { hint: 'What will use it, such as “Newsletter tool”.' }));
}

/**
 * @param {Key} key
 * @param {() => unknown} done
 */
function revokeKey(key, done) {
  openForm({
    title: 'Revoke this key?',
    verb: 'Revoke',
    danger: true,
    action: () => send('DELETE', `/api/me/keys/${key.id}`),
    done() {
      toast('The key is revoked');
      done();
    },
  }, h('p', {}, 'Whatever uses ', h('strong', {}, nameOf(key)), ' will stop working. Links stay.'));
}

/**
 * @param {Key} key
 * @returns {string}
 */
function nameOf(key) {
  return key.label || `Key ${key.id}`;
}

/** @returns {HTMLElement} */
function keysCard() {
  const content = h('div');
  const add = button('New key', () => createKey(reload), { icon: 'plus' });
  const reload = load(content, async () => {
    const { keys } = /** @type {{keys: Key[]}} */ (await call('GET', '/api/me/keys'));
    if (!keys.length) {
      return emptyState('key', 'No API keys', 'A key lets another program make links as you.');
    }
    return table(['Name', 'Created', ''], keys.map((key) => [
      h('strong', {}, nameOf(key)),
      day(key.createdAt),
      button('Revoke', () => revokeKey(key, () => {
        add.focus();
        reload();
      })),
    ]));
  });
  return card('API keys', add, content);
}

/**
 * @param {Me} me
 * @returns {HTMLElement}
 */
function passwordCard({ user }) {
  /** @type {(name: string, autocomplete: string) => HTMLInputElement} */
  const secret = (name, autocomplete) =>
    input(name, { type: 'password', autocomplete, required: true });

  const element = form(async ({ currentPassword, newPassword, repeated }) => {
    if (repeated !== newPassword) throw mistake('repeated', 'is not the same as the new one');
    await send('PUT', '/api/me/password', { body: { currentPassword, newPassword } });
    element.reset();
    toast('Your password is changed');
  }, [
    // Tells a password manager whose password this is.
    input('username', { autocomplete: 'username', value: user.email, hidden: true }),
    h('div', { class: 'fields' },
      field('Current password', secret('currentPassword', 'current-password')),
      field('New password', secret('newPassword', 'new-password'),
        { hint: 'At least 8 characters.' }),
      field('New password again', secret('repeated', 'new-password'),
        { subject: 'This password' })),
  ], submitButton('Change the password'));
  return card('Password', h('p', { class: 'hint' }, 'Changing it signs you out everywhere else.'),
    element);
}

/**
 * @param {Me} me
 * @returns {Child}
 */
export function accountView(me) {
  const { name, email, admin } = me.user;
  return [
    h('header', {}, pageTitle('Account'),
      h('p', { class: 'soft' }, `${name} · ${email}`, admin && ' · Admin')),
    keysCard(),
    passwordCard(me),
  ];
}
