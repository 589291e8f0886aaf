/** Signing in. */

import { KEY_ITEM, Problem, call, isRefusal } from '../api.js';
import { openDialog } from '../ui/dialogs.js';
import { h } from '../ui/dom.js';
import { VERBATIM, field, form, input, submitButton } from '../ui/forms.js';
import { pageTitle } from '../ui/widgets.js';

/** @import { User } from '../types.js' */
/** @import { Leaf, Props } from '../ui/dom.js' */

/** @returns {Leaf[]} */
export function brand() {
  return [h('img', { src: 'icon.svg', alt: '' }), 'Brevis'];
}

/**
 * @param {Props} emailProps
 * @param {() => unknown} done
 * @returns {HTMLFormElement}
 */
function signInForm(emailProps, done) {
  const email = input('email',
    { inputmode: 'email', autocomplete: 'username', required: true, ...VERBATIM, ...emailProps });
  const password = input('password', {
    type: 'password', autocomplete: 'current-password', required: true,
    autofocus: email.readOnly,
  });

  async function signIn() {
    const body = { email: email.value.trim(), password: password.value };
    try {
      const session = /** @type {{key: string}} */ (await call('POST', '/api/session', { body }));
      localStorage.setItem(KEY_ITEM, session.key);
    } catch (error) {
      if (!isRefusal(error, 401)) throw error;
      password.select();
      throw new Problem({ member: 'password', detail: 'the e-mail address or password is wrong' });
    }
    done();
  }
  return form(signIn, [field('E-mail address', email), field('Password', password)],
    submitButton('Sign in'));
}

/**
 * @param {() => unknown} done
 * @returns {HTMLElement}
 */
export function signInView(done) {
  return h('main', { class: 'sign-in', tabindex: -1 },
    h('p', { class: 'brand' }, brand()),
    h('div', { class: 'card' }, pageTitle('Sign in'), signInForm({ 'data-start': true }, done)),
    h('p', { class: 'hint' }, 'Forgot your password? An admin can set a new one.'));
}

/**
 * Asks over the page, so that nothing typed there is lost.
 * @param {User} user
 * @returns {Promise<boolean>} whether they signed in
 */
export function askToSignInAgain(user) {
  return new Promise((resolve) => {
    const dialog = openDialog('Your session has ended',
      h('p', { class: 'soft' }, 'Sign in again to go on where you were.'),
      signInForm({ value: user.email, readonly: true }, () => dialog.close('renewed')));

    /** @param {StorageEvent} event of another tab, which may have been asked too */
    function follow({ key, oldValue, newValue }) {
      if (key === KEY_ITEM && oldValue && newValue) dialog.close('renewed');
    }
    addEventListener('storage', follow);
    dialog.addEventListener('close', () => {
      removeEventListener('storage', follow);
      resolve(dialog.returnValue === 'renewed');
    });
  });
}
