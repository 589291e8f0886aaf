/** A link's QR code. It is fetched, since an image's own request could not carry the key. */

import { onLink, send } from '../api.js';
import { openDialog } from '../ui/dialogs.js';
import { download, h } from '../ui/dom.js';
import { withoutScheme } from '../ui/format.js';
import { button, load, messageOf } from '../ui/widgets.js';
import { fileNameOf } from './labels.js';

/** @import { Link } from '../types.js' */

const PRINT_PIXELS = 1024;

/**
 * @param {Link} link
 * @param {'svg' | 'png'} format
 * @returns {Promise<Blob>}
 */
async function fetchCode(link, format) {
  const query = { format, size: PRINT_PIXELS };
  return (await send('GET', ...onLink('/api/links/{code}/qr', link, { query }))).blob();
}

/**
 * @param {Link} link
 * @param {Blob} code
 * @returns {HTMLImageElement}
 */
function picture(link, code) {
  const src = URL.createObjectURL(code);
  return h('img',
    { src, alt: `QR code for ${link.shortUrl}`, onload: () => URL.revokeObjectURL(src) });
}

/** @param {Link} link */
export function openQrCode(link) {
  const content = h('div', { class: 'qr' });
  load(content, async () => {
    const [png, svg] = await Promise.all([fetchCode(link, 'png'), fetchCode(link, 'svg')]);
    return [
      picture(link, svg),
      h('strong', {}, withoutScheme(link.shortUrl)),
      h('div', { class: 'buttons' },
        button('Download PNG', () => download(fileNameOf(link, 'qr.png'), png),
          { icon: 'download', kind: 'primary' }),
        button('Download SVG', () => download(fileNameOf(link, 'qr.svg'), svg),
          { icon: 'download' })),
      h('p', { class: 'hint' }, 'PNG suits slides and e-mail. SVG stays sharp in print.'),
    ];
  });
  openDialog('QR code', content);
}

/**
 * @param {Link} link
 * @returns {HTMLElement} a small code that opens the large one
 */
export function qrThumbnail(link) {
  const element = h('button', {
    type: 'button', class: 'thumbnail', 'aria-label': 'Enlarge the QR code',
    onclick: () => openQrCode(link),
  });
  fetchCode(link, 'svg').then(
    (code) => element.append(picture(link, code)),
    (error) => element.setAttribute('title', messageOf(error)));
  return element;
}
