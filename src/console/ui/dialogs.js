/** Modal dialogs. The browser keeps the focus inside, closes on Escape and gives the focus back. */

import { h, newId } from './dom.js';
import { form, submitButton } from './forms.js';
import { button, iconButton, messageOf, toast } from './widgets.js';

/** @import { Child } from './dom.js' */

/**
 * @param {string} title
 * @param {...Child} children
 * @returns {HTMLDialogElement}
 */
export function openDialog(title, ...children) {
  const id = newId();
  const dialog = h('dialog', { 'aria-labelledby': id }, h('h2', { id }, title), ...children);
  dialog.append(iconButton('close', 'Close', () => dialog.close()));
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}

/**
 * A form that stays open until its action succeeds or it is cancelled.
 * @template Result
 * @param {object} options
 * @param {string} options.title
 * @param {string} options.verb the label of its button
 * @param {boolean} [options.danger]
 * @param {(values: Record<string, string>) => Promise<Result>} options.action
 * @param {(result: Result) => unknown} options.done called when it has closed
 * @param {Child} fields
 * @returns {HTMLFormElement}
 */
export function openForm({ title, verb, danger, action, done }, fields) {
  const buttons = [
    button('Cancel', () => dialog.close()), submitButton(verb, danger ? 'danger' : 'primary')];
  const element = form(async (values) => {
    const result = await action(values).catch((error) => {
      // It may have been closed while the answer was on its way.
      if (!dialog.open) toast(messageOf(error), 'warning');
      throw error;
    });
    dialog.close();
    done(result);
  }, fields, buttons);
  const dialog = openDialog(title, element);
  return element;
}
