/** Clicks over time, drawn by Chart.js, which is loaded when it is first needed. */

import { h } from '../ui/dom.js';
import { count } from '../ui/format.js';

/** @import { Chart, ChartConfiguration } from 'chart.js' */
/** @import { Stats } from '../types.js' */
/** @import { Range } from './range.js' */

/** @type {Promise<typeof Chart> | null} */
let library = null;

/** @type {{chart: Chart, redraw: () => void} | null} A page has one. */
let drawn = null;

/** @returns {Promise<typeof Chart>} */
function loadLibrary() {
  return library ??= new Promise((resolve, reject) => document.head.append(h('script', {
    src: 'chart.js',
    onload: () => resolve(Reflect.get(window, 'Chart')),
    onerror() {
      library = null;
      reject(new Error('The chart needs Chart.js, which the server did not send.'));
    },
  })));
}

/**
 * Days are UTC's, as they are counted. Hours are shown in the reader's own time.
 * @param {string} at
 * @param {Range['interval']} interval
 * @param {'short' | 'long'} length
 * @returns {string}
 */
export function stepName(at, interval, length) {
  /** @type {Record<typeof interval, Record<typeof length, Intl.DateTimeFormatOptions>>} */
  const styles = {
    day: {
      short: { month: 'short', day: 'numeric', timeZone: 'UTC' },
      long: { dateStyle: 'full', timeZone: 'UTC' },
    },
    hour: { short: { timeStyle: 'short' }, long: { dateStyle: 'medium', timeStyle: 'short' } },
  };
  return new Date(at).toLocaleString(undefined, styles[interval][length]);
}

/**
 * @param {Stats['series']} series
 * @param {Range['interval']} interval
 * @returns {ChartConfiguration<'bar'>} in the page's present colours
 */
function configuration(series, interval) {
  const style = getComputedStyle(document.body);
  /** @type {(name: string) => string} */
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  const font = { family: style.fontFamily };
  const ticks = { color: colour('soft'), font };
  return {
    type: 'bar',
    data: {
      labels: series.map(({ at }) => stepName(at, interval, 'short')),
      datasets: [{
        data: series.map(({ clicks }) => clicks),
        backgroundColor: colour('accent'),
        hoverBackgroundColor: colour('ink'),
        borderRadius: 4,
        maxBarThickness: 44,
      }],
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: 'index', intersect: false },
      scales: {
        x: {
          grid: { display: false, drawBorder: false },
          ticks: { ...ticks, maxRotation: 0, autoSkipPadding: 32 },
        },
        y: {
          grid: { color: colour('line'), drawBorder: false, drawTicks: false },
          ticks: { ...ticks, precision: 0, maxTicksLimit: 5, padding: 8 },
        },
      },
      plugins: {
        legend: { display: false },
        tooltip: {
          backgroundColor: colour('ink'),
          titleColor: colour('card'),
          bodyColor: colour('card'),
          titleFont: font,
          bodyFont: font,
          displayColors: false,
          padding: 10,
          callbacks: {
            title: ([{ dataIndex }]) => stepName(series[dataIndex].at, interval, 'long'),
            label: ({ dataIndex }) => count(series[dataIndex].clicks, 'click'),
          },
        },
      },
    },
  };
}

/**
 * @param {Stats['series']} series
 * @param {Range['interval']} interval
 * @param {string} description for those who cannot see it
 * @returns {HTMLElement}
 */
export function clicksChart(series, interval, description) {
  const canvas = h('canvas', { role: 'img', 'aria-label': description });
  const element = h('div', { class: 'chart' }, canvas);
  /** @param {typeof Chart} Library */
  function draw(Library) {
    if (!canvas.isConnected) return;
    drawn?.chart.destroy();
    const chart = new Library(canvas, configuration(series, interval));
    drawn = { chart, redraw: () => draw(Library) };
  }
  // The next frame is after the caller has put it on the page, where it has a size.
  loadLibrary().then((Library) => requestAnimationFrame(() => draw(Library)),
    (error) => element.replaceWith(h('p', { class: 'notice warn' }, error.message)));
  return element;
}

matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => drawn?.redraw());
