/** Putting text on the clipboard. */

import { openDialog } from './dialogs.js';
import { field, input } from './forms.js';
import { icon } from './icons.js';
import { button, iconButton, toast } from './widgets.js';

/** @import { Child } from './dom.js' */

/**
 * @param {string} label
 * @param {string} text
 * @param {Child} [after]
 * @returns {HTMLElement} a field whose text is selected, ready to be copied
 */
export function copyField(label, text, after) {
  const control = input('copy', { value: text, readonly: true, onfocus: () => control.select() });
  return field(label, control, { after });
}

/**
 * A page served without HTTPS has no clipboard, so there the user is given the text to copy.
 * @param {string} text
 * @returns {Promise<boolean>} whether it is on the clipboard
 */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    openDialog('Copy', copyField('Press Ctrl+C or ⌘C, or hold a finger on the text', text));
    return false;
  }
}

/**
 * @param {string} text
 * @param {'primary' | 'bare'} kind
 * @returns {HTMLButtonElement}
 */
export function copyButton(text, kind) {
  async function action() {
    if (!await copy(text)) return;
    toast('Copied');
    element.classList.add('copied');
    setTimeout(() => element.classList.remove('copied'), 1500);
  }
  const element = kind === 'bare'
    ? iconButton('copy', 'Copy', action)
    : button('Copy', action, { icon: 'copy', kind });
  element.prepend(icon('check'));
  element.classList.add('copy');
  return element;
}
