// Makes each of the client's calls, and prints what it gave as JSON.
// Usage: SIGNATURE=KEY node drive.cjs ENDPOINT LONG-URL KEYWORD TITLE
/* global fetch, process */
'use strict';

const { runInThisContext } = require('node:vm');

// The client is made for browsers: it speaks JSONP, by adding a script to the page.
const head = {
  async appendChild(script) {
    runInThisContext(await (await fetch(script.src)).text());
  },
  removeChild() {},
};
globalThis.window = globalThis;
globalThis.document = {
  getElementsByTagName: () => [head],
  createElement: () => ({
    parentNode: head,
    setAttribute(name, value) {
      this[name] = value;
    },
  }),
};

const yourls = require('yourls-api');

async function main([endpoint, longUrl, keyword, title]) {
  yourls.connect(endpoint, { signature: process.env.SIGNATURE });
  const shorten = await new Promise((done) => yourls.shorten(longUrl, { keyword, title }, done));
  const seen = {
    shorten,
    expand: await new Promise((done) => yourls.url(shorten.shorturl).expand(done)),
    urlStats: await new Promise((done) => yourls.url(keyword).stats(done)),
    stats: await new Promise((done) => yourls.stats({ filter: 'last', limit: 5 }, done)),
    dbStats: await new Promise((done) => yourls.db.stats(done)),
    version: await new Promise((done) => yourls.version(done)),
  };
  process.stdout.write(JSON.stringify(seen));
}

main(process.argv.slice(2));
