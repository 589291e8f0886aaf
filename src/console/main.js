/** Starts the console, and shows the view that the address names. */

import { KEY_ITEM, call, isRefusal, send, whenSessionEnds } from './api.js';
import { currentPlace, place } from './places.js';
import { closeDialogs } from './ui/dialogs.js';
import { fill, h } from './ui/dom.js';
import { icon } from './ui/icons.js';
import { button, emptyState, errorState, iconButton, loadingState } from './ui/widgets.js';
import { accountView } from './views/account.js';
import { linkView } from './views/link.js';
import { linksView } from './views/links.js';
import { overviewView } from './views/overview.js';
import { askToSignInAgain, brand, signInView } from './views/sign-in.js';
import { usersView } from './views/users.js';

/** @import { Me } from './types.js' */
/** @import { Child } from './ui/dom.js' */
/** @import { IconName } from './ui/icons.js' */

/**
 * @typedef {object} View
 * @property {string} name
 * @property {(me: Me, query: Record<string, string>) => Child} render
 * @property {[IconName, string]} [tab]
 * @property {string} [under] the view whose tab it shares
 * @property {boolean} [forAdmins]
 */

/** @type {View[]} */
const VIEWS = [
  { name: 'links', render: linksView, tab: ['link', 'Links'] },
  { name: 'link', render: linkView, under: 'links' },
  { name: 'overview', render: overviewView, tab: ['chart', 'Overview'] },
  { name: 'users', render: usersView, tab: ['users', 'Users'], forAdmins: true },
  { name: 'account', render: accountView, tab: ['account', 'Account'] },
];

const app = /** @type {HTMLElement} */ (document.getElementById('app'));

/** @type {Me | null} */
let signedIn = null;

/** @param {Me} me */
function showView(me) {
  const { view: name, query } = currentPlace();
  const views = VIEWS.filter((view) => !view.forAdmins || me.user.admin);
  const view = views.find((candidate) => candidate.name === name);
  document.title = 'Brevis';
  const main = h('main', { tabindex: -1 }, view
    ? view.render(me, query)
    : emptyState('search', 'There is no such page', 'Choose one from the menu.'));

  const tabs = views.map((each) => each.tab && h('a',
    { href: place(each.name), 'aria-current': each.name === (view?.under ?? name) && 'page' },
    icon(each.tab[0]), each.tab[1]));
  fill(app,
    button('Skip to the content', () => main.focus(), { kind: 'skip' }),
    h('header', { class: 'top' }, h('div', {},
      h('a', { class: 'brand', href: place('links') }, brand()),
      h('nav', { 'aria-label': 'Main' }, tabs),
      h('span', { class: 'who clip' }, me.user.email),
      iconButton('signOut', 'Sign out', signOut))),
    main);
  scrollTo(0, 0);
  focusStart(main);
}

/** @param {HTMLElement} main */
function focusStart(main) {
  // On a phone, the keyboard would cover the page.
  const first = matchMedia('(pointer: coarse)').matches ? null : main.querySelector('[data-start]');
  (first instanceof HTMLElement ? first : main).focus({ preventScroll: true });
}

function showSignIn() {
  signedIn = null;
  closeDialogs();
  localStorage.removeItem(KEY_ITEM);
  const main = signInView(start);
  fill(app, main);
  focusStart(main);
}

async function signOut() {
  // The key is forgotten here at once, whether or not the server can be reached.
  const ending = send('DELETE', '/api/session').catch(() => null);
  history.replaceState(null, '', place('links'));
  showSignIn();
  await ending;
}

async function start() {
  signedIn = null;
  fill(app, h('main', {}, loadingState()));
  try {
    if (!localStorage.getItem(KEY_ITEM)) return showSignIn();
    const me = /** @type {Me} */ (await call('GET', '/api/me'));
    signedIn = me;
    showView(me);
  } catch (error) {
    if (isRefusal(error, 401)) showSignIn();
    else fill(app, h('main', {}, errorState(error, start)));
  }
}

/** @type {Promise<boolean> | null} Calls that are refused together share one question. */
let renewal = null;

whenSessionEnds(async () => {
  if (!signedIn) return false;
  const renewed = await (renewal ??= askToSignInAgain(signedIn.user));
  renewal = null;
  if (!renewed && signedIn) showSignIn();
  return renewed;
});

addEventListener('hashchange', () => {
  closeDialogs();
  if (signedIn) showView(signedIn);
});

// Another tab has signed in or out.
addEventListener('storage', ({ key, oldValue, newValue }) => {
  if (key === KEY_ITEM && !(oldValue && newValue)) start();
});

start();
