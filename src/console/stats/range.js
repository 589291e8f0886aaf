/** The stretch of time that statistics cover. Clicks are summed by the hour and the day of UTC. */

import { h } from '../ui/dom.js';
import { field, form, input, mistake, submitButton } from '../ui/forms.js';
import { button } from '../ui/widgets.js';

/** @typedef {{range?: string, from?: string, to?: string}} Choice as the address holds it */
/** @typedef {{from: string, to: string, interval: 'hour' | 'day'}} Range as the API takes it */

const STEP_MS = { hour: 3_600_000, day: 86_400_000 };
const MOST_DAYS = 3700;
const CUSTOM = 'custom';
const DEFAULT_PRESET = '30d';

/** @type {Map<string, {label: string, steps: number, interval: Range['interval']}>} */
const PRESETS = new Map([
  ['24h', { label: '24 hours', steps: 24, interval: 'hour' }],
  ['7d', { label: '7 days', steps: 7, interval: 'day' }],
  ['30d', { label: '30 days', steps: 30, interval: 'day' }],
  ['90d', { label: '90 days', steps: 90, interval: 'day' }],
  ['1y', { label: 'Year', steps: 365, interval: 'day' }],
]);

/**
 * @param {Choice} choice
 * @returns {string} the name of a preset, or CUSTOM
 */
function kindOf({ range = '', from = '', to = '' }) {
  if (Date.parse(from) <= Date.parse(to)) return CUSTOM;
  return PRESETS.has(range) ? range : DEFAULT_PRESET;
}

/**
 * @param {Choice} choice
 * @returns {Range}
 */
export function rangeOf(choice) {
  const preset = PRESETS.get(kindOf(choice));
  /** @type {(start: number, end: number, interval: Range['interval']) => Range} */
  const range = (start, end, interval) =>
    ({ from: new Date(start).toISOString(), to: new Date(end).toISOString(), interval });
  if (!preset) {
    const start = Date.parse(choice.from ?? ''), end = Date.parse(choice.to ?? '') + STEP_MS.day;
    return range(start, end, end - start > 2 * STEP_MS.day ? 'day' : 'hour');
  }
  const step = STEP_MS[preset.interval], end = (Math.floor(Date.now() / step) + 1) * step;
  return range(end - preset.steps * step, end, preset.interval);
}

/**
 * @param {Choice} first
 * @param {(choice: Choice) => unknown} choose
 * @returns {{presets: HTMLElement, dates: HTMLElement}}
 */
export function rangePicker(first, choose) {
  const range = rangeOf(first);
  /** @type {(name: string, time: number) => HTMLInputElement} */
  const date = (name, time) => input(name, {
    type: 'date', required: true, max: '9999-12-30',
    value: new Date(time).toISOString().slice(0, 10),
  });
  const dates = form(({ from, to }) => {
    if (from > to) throw mistake('to', 'must not be before the first');
    if (Date.parse(to) - Date.parse(from) >= MOST_DAYS * STEP_MS.day) {
      throw mistake('from', 'must be within ten years of the last');
    }
    choose({ range: '', from, to });
  }, [
    field('First day', date('from', Date.parse(range.from))),
    field('Last day', date('to', Date.parse(range.to) - 1)),
  ], submitButton('Show', ''));
  dates.classList.add('dates');

  const buttons = new Map([...PRESETS.keys(), CUSTOM].map((kind) => [kind,
    button(PRESETS.get(kind)?.label ?? 'Custom', () => {
      press(kind);
      if (kind !== CUSTOM) choose({ range: kind, from: '', to: '' });
    })]));

  /** @param {string} chosen */
  function press(chosen) {
    for (const [kind, each] of buttons) each.setAttribute('aria-pressed', `${kind === chosen}`);
    dates.hidden = chosen !== CUSTOM;
  }
  press(kindOf(first));
  const presets = h('div', { class: 'ranges', role: 'group', 'aria-label': 'Period' },
    [...buttons.values()]);
  return { presets, dates };
}
