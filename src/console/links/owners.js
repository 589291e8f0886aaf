/** For an admin: choosing whose links to see. */

import { call } from '../api.js';
import { h } from '../ui/dom.js';
import { select } from '../ui/forms.js';

/** @import { Me, User } from '../types.js' */

export const EVERYONE = '*';

/** @returns {Promise<User[]>} */
export async function fetchUsers() {
  return /** @type {{users: User[]}} */ (await call('GET', '/api/users')).users;
}

/**
 * @param {Me} me
 * @returns {Promise<User[]>} for naming owners; none if that fails, since a view can do without
 */
export async function otherUsers({ user }) {
  const users = user.admin ? await fetchUsers().catch(() => []) : [];
  return users.filter(({ id }) => id !== user.id);
}

/**
 * @param {string} chosen a user's name, EVERYONE, or '' for one's own
 * @param {Promise<User[]>} others
 * @returns {HTMLSelectElement}
 */
export function ownerSelect(chosen, others) {
  const element = select({ name: 'owner', 'aria-label': 'Whose links' },
    [['', 'My links'], [EVERYONE, 'Everyone’s']], chosen);
  if (element.value !== chosen) element.append(h('option', { selected: true }, chosen));
  others.then((users) => element.append(
    ...users.filter(({ name }) => name !== chosen).map(({ name }) => h('option', {}, name))));
  return element;
}
