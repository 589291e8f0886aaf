/** For an admin: adding and changing users. */

import { call } from '../api.js';
import { fetchUsers } from '../links/owners.js';
import { place } from '../places.js';
import { openForm } from '../ui/dialogs.js';
import { h } from '../ui/dom.js';
import { day } from '../ui/format.js';
import { VERBATIM, changes, checkbox, field, input, mistake, valuesOf } from '../ui/forms.js';
import { badge, button, load, pageTitle, table, toast } from '../ui/widgets.js';

/** @import { Me, User } from '../types.js' */
/** @import { Child, Leaf } from '../ui/dom.js' */

/**
 * @param {User | null} user null for a new one
 * @param {boolean} isSelf admins cannot lock themselves out, and change their password elsewhere
 * @returns {Leaf[]}
 */
function userFields(user, isSelf) {
  return [
    !user && field('User name', input('name', { required: true, ...VERBATIM }),
      { hint: 'Letters, digits and . _ - without spaces. It cannot be changed later.' }),
    field('E-mail address',
      input('email', { inputmode: 'email', required: true, value: user?.email, ...VERBATIM }),
      { hint: 'They sign in with this.' }),
    !isSelf && field(user ? 'New password' : 'Password', input('password', VERBATIM), {
      hint: `At least 8 characters. ${user ? 'Empty keeps theirs.' : 'They need one to sign in.'}`,
    }),
    field('Rate limit', input('rate', { value: user?.rate, placeholder: 'The default' }),
      { hint: 'How many links they may make or change a second, or “unlimited”.' }),
    !isSelf && checkbox('admin', 'Admin',
      { checked: user?.admin, hint: 'Sees and changes everyone’s links, and manages users.' }),
    user && !isSelf && checkbox('disabled', 'Disabled',
      { checked: user.disabled, hint: 'Cannot sign in or use their keys. Their links stay.' }),
  ];
}

/**
 * @param {string} typed
 * @returns {User['rate']}
 */
function rateOf(typed) {
  const text = typed.trim().toLowerCase(), rate = Number(text);
  if (text === 'unlimited') return text;
  if (text && !(rate > 0 && rate < Infinity)) {
    throw mistake('rate', 'must be a number above zero, “unlimited” or empty');
  }
  return rate || null;
}

/**
 * @param {Record<string, string>} values
 * @returns {Record<string, unknown>}
 */
function userMembers(values) {
  return {
    name: values.name?.trim(),
    email: values.email.trim(),
    password: values.password || undefined,
    rate: rateOf(values.rate),
    admin: 'admin' in values,
    disabled: 'disabled' in values,
  };
}

/** @param {(user: User) => unknown} done */
function addUser(done) {
  openForm({
    title: 'Add a user',
    verb: 'Add',
    action: (values) => call('POST', '/api/users', { body: userMembers(values) }),
    done,
  }, userFields(null, false));
}

/**
 * @param {User} user
 * @param {boolean} isSelf
 * @param {(user: User) => unknown} done
 */
function editUser(user, isSelf, done) {
  const form = openForm({
    title: `Edit ${user.name}`,
    verb: 'Save',
    action: (values) => call('PATCH', `/api/users/${encodeURIComponent(user.name)}`,
      { body: changes(before, userMembers(values)) }),
    done,
  }, userFields(user, isSelf));
  const before = userMembers(valuesOf(form));
}

/**
 * @param {User} user
 * @returns {HTMLElement}
 */
function accessOf(user) {
  if (user.disabled) return badge('Disabled', 'bad');
  return user.hasPassword ? badge('Active', 'good') : badge('No password', 'plain');
}

/**
 * @param {Me} me
 * @returns {Child}
 */
export function usersView(me) {
  const content = h('div', { class: 'card' });
  const reload = load(content, async () => table(['User', 'Role', 'Access', 'Added', ''],
    (await fetchUsers()).map((user) => {
      const edit = button('Edit', () => editUser(user, user.id === me.user.id, saved));
      edit.dataset.user = `${user.id}`;
      edit.ariaLabel = `Edit ${user.name}`;
      const links = { href: place('links', { owner: user.name }), title: 'Show their links' };
      return [
        [h('a', links, h('strong', {}, user.name)), h('p', { class: 'hint' }, user.email)],
        user.admin ? 'Admin' : 'Member',
        accessOf(user),
        day(user.createdAt),
        edit,
      ];
    })));

  /** @param {User} user */
  async function saved(user) {
    toast(`Saved ${user.name}`);
    if (user.id === me.user.id) me.user = user;
    await reload();
    /** @type {HTMLElement | null} */ (content.querySelector(`[data-user="${user.id}"]`))?.focus();
  }

  const add = button('Add a user', () => addUser(saved), { icon: 'plus', kind: 'primary' });
  return [h('header', { class: 'spread' }, pageTitle('Users'), add), content];
}
