/** The box that makes a link: paste, Enter, copy. */

import { copyButton } from '../ui/copy.js';
import { fill, h } from '../ui/dom.js';
import { day } from '../ui/format.js';
import {
  VERBATIM, field, form, input, mistake, select, submitButton, valuesOf,
} from '../ui/forms.js';
import { button, pageTitle } from '../ui/widgets.js';
import { CAMPAIGN_PARAMETERS, holdsSeveral, withCampaign, withMissingScheme } from './address.js';
import { optionFields, optionMembers } from './fields.js';
import { shortLink } from './labels.js';
import { linkMaker } from './maker.js';
import { openQrCode, qrThumbnail } from './qr.js';

/** @import { Link, Me } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */

/**
 * @param {string} title
 * @param {string} hint
 * @param {...Child} children
 * @returns {HTMLElement}
 */
function group(title, hint, ...children) {
  return h('fieldset', {},
    h('legend', {}, title, hint && h('span', { class: 'hint' }, hint)), ...children);
}

/**
 * @param {Me} me
 * @returns {HTMLElement}
 */
function aliasField({ domains, aliasLength }) {
  const before = domains.length > 1
    ? select({ name: 'domain', class: 'prefix', 'aria-label': 'Domain' },
        domains.map((domain) => [domain, `${domain}/`]))
    : h('span', { class: 'prefix soft clip' }, `${domains[0]}/`);
  return field('Custom ending', input('customAlias', { placeholder: 'Automatic', ...VERBATIM }), {
    before,
    subject: 'The ending',
    hint: `${aliasLength.min} to ${aliasLength.max} letters, digits, - or _.`,
  });
}

/**
 * @param {Me} me
 * @param {HTMLElement} preview of the address with its campaign
 * @returns {HTMLDetailsElement}
 */
function foldedOptions(me, preview) {
  const { expiresIn, permanent } = me.defaults;
  const lapse = expiresIn && day(new Date(Date.now() + expiresIn * 1000).toISOString());
  const fields = optionFields({ permanent }, `As usual (${lapse || 'never'})`);
  const campaign = CAMPAIGN_PARAMETERS.map(({ name, label, example }) =>
    field(label, input(name, { placeholder: example, ...VERBATIM })));

  return h('details', {},
    h('summary', {}, h('span', {}, 'Options'),
      h('span', { class: 'hint clip' }, 'Custom ending, tags, expiry, password, UTM')),
    group('Name it', '', h('div', { class: 'fields' }, aliasField(me), fields.title, fields.tags)),
    group('Track a campaign', 'Adds UTM parameters, which your site’s analytics read.',
      h('div', { class: 'fields narrow' }, campaign), preview),
    group('Limit it', '', fields.limits, fields.switches),
    h('div', { class: 'buttons' }, submitButton('Shorten with these options')));
}

/**
 * @param {Link} link
 * @param {HTMLElement} outcome
 * @returns {HTMLElement} its Copy button
 */
function showMade(link, outcome) {
  const copy = copyButton(link.shortUrl, 'primary');
  fill(outcome, h('div', { class: 'made' },
    qrThumbnail(link),
    h('div', {},
      h('p', { class: 'hint' }, 'Your short link is ready'),
      h('p', { class: 'short' }, shortLink(link)),
      h('p', { class: 'hint clip' }, link.longUrl)),
    h('div', { class: 'row' }, copy, button('QR code', () => openQrCode(link), { icon: 'qr' }))));
  return copy;
}

/**
 * @param {Me} me
 * @param {(link: Link) => unknown} made
 * @returns {HTMLElement}
 */
export function shortenBox(me, made) {
  const address = input('longUrl', {
    inputmode: 'url', enterkeyhint: 'go', placeholder: 'Paste a long link', required: true,
    'data-start': true, ...VERBATIM,
  });
  const offer = h('div', { class: 'offer notice info spread' });
  const outcome = h('div', { class: 'outcome', role: 'status' });
  const preview = h('output', { class: 'hint' });
  let options = foldedOptions(me, preview);
  const makeLink = linkMaker();

  /** @param {string} completed */
  function offerScheme(completed) {
    const accept = button('Yes, shorten it', () => {
      address.value = completed;
      address.focus();
      element.requestSubmit();
    });
    fill(offer, h('p', { id: 'offer' }, 'Did you mean ', h('strong', {}, completed), '?'), accept);
    accept.setAttribute('aria-describedby', 'offer');
    accept.focus();
  }

  /** @param {Record<string, string>} values */
  async function shorten(values) {
    fill(offer);
    fill(outcome);
    const typed = values.longUrl.trim();
    if (holdsSeveral(typed)) throw mistake('longUrl', 'holds several links: paste one at a time');
    const completed = withMissingScheme(typed);
    if (completed) return offerScheme(completed);

    const link = await makeLink({
      longUrl: withCampaign(typed, values),
      customAlias: values.customAlias.trim(),
      domain: values.domain,
      ...optionMembers(values),
    });

    const isNextTyped = address.value !== values.longUrl;
    if (!isNextTyped) address.value = '';
    fill(preview);
    const fresh = foldedOptions(me, preview);
    options.replaceWith(fresh);
    options = fresh;
    const copy = showMade(link, outcome);
    if (!isNextTyped) copy.focus();
    made(link);
  }

  const element = form(shorten, [
    field('Long link', address, { subject: 'The address', after: submitButton('Shorten') }),
    offer,
    options,
  ]);
  element.addEventListener('input', () => {
    const typed = address.value.trim(), tracked = withCampaign(typed, valuesOf(element));
    fill(preview, typed && tracked !== typed && `Visitors will go to ${tracked}`);
    fill(offer);
  });
  return h('section', { class: 'card shorten' }, pageTitle('Shorten a link'), element, outcome);
}
