/** Dialogs that change a link. Each gives `done` the link as it has become. */

import { call, onLink } from '../api.js';
import { openForm } from '../ui/dialogs.js';
import { h } from '../ui/dom.js';
import { withoutScheme } from '../ui/format.js';
import { changes, checkbox, field, input, valuesOf } from '../ui/forms.js';
import { toast } from '../ui/widgets.js';
import { optionFields, optionMembers } from './fields.js';

/** @import { Link } from '../types.js' */
/** @typedef {(link: Link) => unknown} Done */

/**
 * @param {string} news
 * @param {Done} done
 * @returns {Done}
 */
function announcing(news, done) {
  return (link) => {
    toast(news);
    done(link);
  };
}

/**
 * @param {Link} link
 * @param {string} consequence
 * @returns {HTMLElement}
 */
function warning(link, consequence) {
  return h('p', {}, h('strong', {}, withoutScheme(link.shortUrl)), ` ${consequence}`);
}

/**
 * @param {Link} link
 * @param {Done} done
 */
export function editLink(link, done) {
  const fields = optionFields(link);

  /**
   * Only what was changed is sent: an expiry that has passed would be refused, and one that shows
   * without its seconds would move.
   * @param {Record<string, string>} values
   * @returns {Promise<Link>}
   */
  function save(values) {
    const body = changes(before, optionMembers(values));
    if (values.removePassword) body.password ??= null;
    return call('PATCH', ...onLink('/api/links/{code}', link, { body }));
  }

  const form = openForm(
    { title: 'Edit the link', verb: 'Save', action: save, done: announcing('Saved', done) }, [
      h('p', { class: 'subtitle soft clip' }, withoutScheme(link.shortUrl)),
      fields.title,
      fields.tags,
      fields.limits,
      link.hasPassword && checkbox('removePassword', 'Remove the password'),
      fields.switches,
    ]);
  const before = optionMembers(valuesOf(form));
}

/**
 * @param {Link} link
 * @param {Done} done
 */
export function deleteLink(link, done) {
  openForm({
    title: 'Delete this link?',
    verb: 'Delete',
    danger: true,
    action: () => call('DELETE', ...onLink('/{code}', link)),
    done: announcing('The link is deleted', done),
  }, warning(link, 'will stop working wherever it has been shared. This cannot be undone.'));
}

/**
 * @param {Link} link
 * @param {Done} done
 */
export function blockLink(link, done) {
  openForm({
    title: 'Block this link?',
    verb: 'Block',
    danger: true,
    action: (body) => call('PUT', ...onLink('/api/links/{code}/block', link, { body })),
    done: announcing('The link is blocked', done),
  }, [
    warning(link, 'will show a warning instead of redirecting, until an admin unblocks it.'),
    field('Reason', input('reason'), { hint: 'Visitors and the link’s owner see this.' }),
  ]);
}

/**
 * @param {Link} link
 * @param {Done} done
 */
export function unblockLink(link, done) {
  openForm({
    title: 'Unblock this link?',
    verb: 'Unblock',
    action: () => call('DELETE', ...onLink('/api/links/{code}/block', link)),
    done: announcing('The link is unblocked', done),
  }, warning(link, 'will redirect again, and safety scans will leave it alone.'));
}
