/** A link's statistics, for a period that the user chooses. */

import { call, isRefusal, onLink } from '../api.js';
import { fileNameOf } from '../links/labels.js';
import { remember } from '../places.js';
import { csv } from '../ui/csv.js';
import { download, h } from '../ui/dom.js';
import { count, moment, number } from '../ui/format.js';
import { button, card, emptyState, figures, load } from '../ui/widgets.js';
import { clicksChart, stepName } from './chart.js';
import { rangeOf, rangePicker } from './range.js';
import { ranking } from './ranking.js';

/** @import { Breakdown, Link, Stats } from '../types.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Choice, Range } from './range.js' */

const ROWS_AT_FIRST = 8;
const REGIONS = new Intl.DisplayNames(['en'], { type: 'region' });

/** The API's own words. Other names, such as "iOS", are shown as they come. */
const WORDS = new Map(Object.entries({
  direct: 'Direct, e-mail or QR code', other: 'Other', unknown: 'Unknown',
  desktop: 'Desktop', mobile: 'Phone', tablet: 'Tablet', tv: 'TV', console: 'Games console',
}));

/** @type {{member: Breakdown, title: string}[]} */
const BREAKDOWNS = [
  { member: 'referrers', title: 'Referrers' },
  { member: 'countries', title: 'Countries' },
  { member: 'devices', title: 'Devices' },
  { member: 'browsers', title: 'Browsers' },
  { member: 'systems', title: 'Systems' },
];

/**
 * @param {Breakdown} member
 * @param {string} name
 * @returns {string}
 */
function labelOf(member, name) {
  const isCountry = member === 'countries' && /^[A-Z]{2}$/.test(name);
  return (isCountry ? REGIONS.of(name) : WORDS.get(name)) ?? name;
}

/**
 * @param {Link} link
 * @param {Range} query
 * @returns {Promise<Stats>} by the day if the hours are too old to have been kept
 */
async function fetchStats(link, query) {
  try {
    return await call('GET', ...onLink('/stats/{code}', link, { query }));
  } catch (error) {
    if (query.interval === 'day' || !isRefusal(error, 400)) throw error;
    return fetchStats(link, { ...query, interval: 'day' });
  }
}

/**
 * @param {Stats} stats
 * @returns {Blob} one table, so that a spreadsheet can filter and pivot it
 */
function statsCsv(stats) {
  const [step, length] = stats.interval === 'day' ? ['Day (UTC)', 10] : ['Hour (UTC)', 16];
  return csv([
    ['Group', 'Name', 'Clicks'],
    ...stats.series.map(({ at, clicks }) => [step, at.slice(0, length).replace('T', ' '), clicks]),
    ...BREAKDOWNS.flatMap(({ member, title }) =>
      stats[member].map(({ name, clicks }) => [title, labelOf(member, name), clicks])),
    ['All time', 'People', stats.clicks],
    ['All time', 'Bots', stats.botClicks],
  ]);
}

/**
 * @param {Stats} stats
 * @param {number} total
 * @returns {HTMLElement[]}
 */
function breakdownCards(stats, total) {
  const cards = BREAKDOWNS.map(({ member, title }) => {
    const items = stats[member].map(({ name, clicks }) =>
      ({ label: labelOf(member, name), clicks }));
    return card(title, null, items.length
      ? ranking(items, total, ROWS_AT_FIRST)
      : h('p', { class: 'soft' }, 'Nothing is recorded for this period.'));
  });
  return [cards.slice(0, 2), cards.slice(2)].map((row) => h('div', { class: 'columns' }, row));
}

/**
 * @param {Link} link
 * @param {Stats} stats
 * @returns {Child}
 */
function report(link, stats) {
  const { interval } = stats;
  const total = stats.series.reduce((sum, { clicks }) => sum + clicks, 0);
  const best = stats.series.reduce((a, b) => b.clicks > a.clicks ? b : a, { at: '', clicks: 0 });
  const counted = stats.countedAt ? `Last counted ${moment(stats.countedAt)}.` : '';
  const summary = figures([
    ['In this period', number(total), 'clicks by people'],
    total
      ? [`Best ${interval}`, stepName(best.at, interval, 'short'), count(best.clicks, 'click')]
      : [`Best ${interval}`, '–'],
    ['All time', number(stats.clicks), 'clicks by people'],
    ['Bots', number(stats.botClicks), 'all time, kept apart'],
  ]);
  if (!total) {
    const [title, advice] = stats.clicks
      ? ['No clicks in this period', 'Choose a longer one.']
      : ['No clicks yet', 'Share the link, and they will show here.'];
    const state = emptyState('chart', title, `${advice} ${counted}`);
    return [summary, h('div', { class: 'card' }, state)];
  }

  const save = () => download(fileNameOf(link, 'clicks.csv'), statsCsv(stats));
  const description = `${count(total, 'click')}, most on ${stepName(best.at, interval, 'long')}`;
  return [
    summary,
    card(`Clicks per ${interval}`, button('Download CSV', save, { icon: 'download' }),
      clicksChart(stats.series, interval, description),
      h('p', { class: 'hint' }, counted, interval === 'day' && ' Days run from midnight UTC.')),
    ...breakdownCards(stats, total),
  ];
}

/**
 * @param {Link} link
 * @param {Choice} first
 * @returns {HTMLElement}
 */
export function statsSection(link, first) {
  let choice = first;
  const content = h('div', { class: 'stack' });
  const reload = load(content, async () => report(link, await fetchStats(link, rangeOf(choice))));
  const { presets, dates } = rangePicker(first, (chosen) => {
    choice = chosen;
    remember(chosen);
    reload();
  });
  return h('section', { class: 'stats stack', 'aria-label': 'Statistics' },
    h('header', { class: 'spread' }, h('h2', {}, 'Statistics'), presets), dates, content);
}
