/** CSV for spreadsheets. */

/** @typedef {string | number | null} Cell */

/**
 * Text that a spreadsheet would run as a formula gets an apostrophe first. So does such text after
 * a semicolon, where a spreadsheet that splits at semicolons would start a cell.
 * @param {Cell} cell
 * @returns {string}
 */
function encode(cell) {
  if (typeof cell !== 'string') return String(cell ?? '');
  const inert = cell.replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, '$1\'');
  return `"${inert.replaceAll('"', '""')}"`;
}

/**
 * @param {Cell[][]} rows
 * @returns {Blob} with a byte order mark, without which Excel does not read it as UTF-8
 */
export function csv(rows) {
  const lines = rows.map((row) => `${row.map(encode).join(',')}\r\n`);
  return new Blob(['\uFEFF', ...lines], { type: 'text/csv' });
}
