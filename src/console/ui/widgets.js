/** Small pieces that every view uses. */

import { fill, h } from './dom.js';
import { icon } from './icons.js';

/** @import { Child, Props } from './dom.js' */
/** @import { IconName } from './icons.js' */

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {{icon?: IconName, kind?: string}} [look]
 * @returns {HTMLButtonElement}
 */
export function button(label, action, look = {}) {
  return h('button', { type: 'button', class: look.kind, onclick: () => action() },
    look.icon && icon(look.icon), label);
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} action
 * @returns {HTMLButtonElement}
 */
export function iconButton(name, label, action) {
  return h('button',
    { type: 'button', class: 'bare', title: label, 'aria-label': label, onclick: () => action() },
    icon(name));
}

/**
 * @param {string} text
 * @param {'good' | 'warn' | 'bad' | 'info' | 'plain'} tone
 * @returns {HTMLElement}
 */
export function badge(text, tone) {
  return h('span', { class: `badge ${tone}` }, text);
}

/**
 * A page's heading, which also names the browser's tab.
 * @param {string} title
 * @param {Props} [props]
 * @returns {HTMLElement}
 */
export function pageTitle(title, props = {}) {
  document.title = `${title} · Brevis`;
  return h('h1', { dir: 'auto', ...props }, title);
}

/**
 * @param {string} title
 * @param {Child} tools what stands beside the title
 * @param {...Child} children
 * @returns {HTMLElement}
 */
export function card(title, tools, ...children) {
  return h('section', { class: 'card', 'aria-label': title },
    h('header', { class: 'spread' }, h('h2', {}, title), tools), ...children);
}

/**
 * @param {[label: string, value: string, note?: string][]} items
 * @returns {HTMLElement}
 */
export function figures(items) {
  return h('dl', { class: 'figures' }, items.map(([label, value, note]) =>
    h('div', { class: 'card' },
      h('dt', {}, label), h('dd', {}, value), note && h('dd', { class: 'hint' }, note))));
}

/**
 * A table that turns into a stack of labelled rows on a phone.
 * @param {string[]} headings '' for a column of buttons
 * @param {Child[][]} rows
 * @returns {HTMLElement}
 */
export function table(headings, rows) {
  return h('table', {},
    h('thead', {}, h('tr', {}, headings.map((heading) =>
      h('th', { scope: 'col' }, heading || h('span', { class: 'unseen' }, 'Actions'))))),
    h('tbody', {}, rows.map((cells) =>
      h('tr', {}, cells.map((cell, i) => h('td', { 'data-label': headings[i] }, cell))))));
}

/**
 * What stands in place of content that is missing.
 * @param {IconName} name
 * @param {string} title
 * @param {string} text
 * @param {Child} [action]
 * @returns {HTMLElement}
 */
export function emptyState(name, title, text, action) {
  return h('div', { class: 'state' }, icon(name), h('h3', {}, title), h('p', {}, text), action);
}

/**
 * @param {unknown} error
 * @param {() => unknown} retry
 * @returns {HTMLElement}
 */
export function errorState(error, retry) {
  const state = emptyState('warning', 'This could not be loaded', messageOf(error),
    button('Try again', retry));
  state.setAttribute('role', 'alert');
  return state;
}

/** @returns {HTMLElement} */
export function loadingState() {
  return h('div', { class: 'loading', role: 'progressbar', 'aria-label': 'Loading' },
    h('span'), h('span'), h('span'));
}

/**
 * Fills an element with what render gives, and stands in for it while it loads or if it fails.
 * @param {HTMLElement} element
 * @param {() => Promise<Child>} render
 * @returns {() => Promise<void>} loads it again; only the latest answer is shown
 */
export function load(element, render) {
  let latest = 0;
  async function reload() {
    const turn = ++latest;
    element.setAttribute('aria-busy', 'true');
    const content = await render().catch((error) => errorState(error, reload));
    if (turn !== latest) return;
    fill(element, content);
    element.removeAttribute('aria-busy');
  }
  fill(element, loadingState());
  reload();
  return reload;
}

/**
 * Says briefly what has happened, to screen readers too.
 * @param {string} text
 * @param {IconName} [name]
 */
export function toast(text, name = 'check') {
  const element = h('p', {}, icon(name), text);
  document.getElementById('toasts')?.replaceChildren(element);
  setTimeout(() => element.remove(), 5000);
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
