/** Making links so that trying again after a lost answer does not make a second. */

import { call } from '../api.js';

/** @import { Problem } from '../api.js' */
/** @import { Link } from '../types.js' */

const KEYS_TRIED = 8;

/** @returns {(body: object) => Promise<Link>} */
export function linkMaker() {
  let doubtful = { request: '', key: '' };
  return async (body) => {
    const request = JSON.stringify(body), isRepeat = doubtful.request === request;
    for (let tries = 1; ; tries++) {
      const key = isRepeat ? doubtful.key : crypto.getRandomValues(new Uint32Array(4)).join('-');
      try {
        const link = await call('POST', '/shorten', { body, headers: { 'Idempotency-Key': key } });
        doubtful = { request: '', key: '' };
        return link;
      } catch (error) {
        const { code, status = 500 } = /** @type {Problem} */ (error);
        // Another key may be kept on a shard that is up.
        const needsOtherKey = !isRepeat && code === 'idempotency_key_unavailable';
        if (!needsOtherKey && status >= 500) doubtful = { request, key };
        if (!needsOtherKey || tries === KEYS_TRIED) throw error;
      }
    }
  };
}
