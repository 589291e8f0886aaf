/** Calls to the public API, with the session's key. */

import { count, sentence } from './ui/format.js';

/** @import { Link } from './types.js' */
/** @typedef {Record<string, string | number | null | undefined>} Query */
/** @typedef {{query?: Query, body?: object, headers?: Record<string, string>}} Options */

export const KEY_ITEM = 'brevis.session';
const TIMEOUT_MS = 30_000;

/** A refusal. Its message is a sentence to show. */
export class Problem extends Error {
  /** @param {{detail: string, member?: string, status?: number, code?: string}} members */
  constructor({ detail, member, status, code }) {
    super(sentence(detail));
    this.status = status;
    this.code = code;
    this.member = member;
    /** What is wrong with the member, worded to follow a name for it. */
    this.reason = member && detail.startsWith(`${member} `) ? detail.slice(member.length + 1) : '';
  }
}

/**
 * @param {unknown} error
 * @param {number} status
 * @returns {boolean}
 */
export function isRefusal(error, status) {
  return error instanceof Problem && error.status === status;
}

/**
 * @param {Response} response
 * @returns {Promise<Problem>}
 */
async function problemOf(response) {
  const { status, headers } = response;
  // A proxy's own errors are not JSON.
  const members = await response.json().catch(() => ({}));
  let detail = members.detail ?? `the server refused this, with status ${status}`;
  if (status >= 500) detail = 'the service is not available just now. Try again in a moment';
  if (status === 429) {
    const wait = count(Number(headers.get('Retry-After')) || 1, 'second');
    detail = `too many attempts. Wait ${wait}, then try again`;
  }
  return new Problem({ status, detail, member: members.member, code: members.code });
}

/**
 * @param {Query} query
 * @returns {string} with its question mark, and without what is empty
 */
export function queryString(query) {
  const pairs = Object.entries(query).flatMap(([name, value]) => value ? [[name, `${value}`]] : []);
  return pairs.length ? `?${new URLSearchParams(pairs)}` : '';
}

/** @type {() => Promise<boolean>} */
let renewSession = async () => false;

/** @param {() => Promise<boolean>} renew is asked when a key is refused; true repeats the call */
export function whenSessionEnds(renew) {
  renewSession = renew;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<Response>} one that succeeded; anything else is thrown as a Problem
 */
export async function send(method, path, options = {}) {
  const key = localStorage.getItem(KEY_ITEM);
  const headers = new Headers(options.headers);
  if (key) headers.set('Authorization', `Bearer ${key}`);
  if (options.body) headers.set('Content-Type', 'application/json');

  const response = await fetch(path + queryString(options.query ?? {}), {
    method,
    headers,
    body: options.body && JSON.stringify(options.body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Problem({ detail: 'the server did not answer. Check your connection and try again' });
  });
  if (response.ok) return response;
  if (response.status === 401 && path !== '/api/session' && await renewSession()) {
    return send(method, path, options);
  }
  throw await problemOf(response);
}

/**
 * @template Answer
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<Answer>}
 */
export async function call(method, path, options) {
  return (await send(method, path, options)).json();
}

/**
 * The arguments that address a link.
 * @param {string} pattern a path with {code} in it
 * @param {Pick<Link, 'code' | 'domain'>} link
 * @param {Options} [options]
 * @returns {[string, Options]}
 */
export function onLink(pattern, { code, domain }, options = {}) {
  const path = pattern.replace('{code}', encodeURIComponent(code));
  return [path, { ...options, query: { ...options.query, domain } }];
}
