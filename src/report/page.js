// Sorts and filters the table of solutions.
'use strict';
const table = /** @type {HTMLTableElement} */ (document.getElementById('solutions'));
const filter = /** @type {HTMLInputElement} */ (document.getElementById('filter'));
const rows = Array.from(table.tBodies[0].rows);
const headers = Array.from(table.rows[0].cells);

/** @type {(row: HTMLTableRowElement, column: number) => string} */
const textOf = (row, column) => row.cells[column].textContent || '';

/** @type {(text: string) => number} */
const numberOf = (text) => Number(text.split('/')[0]) / Number(text.split('/')[1] || 1);

filter.addEventListener('input', () => {
  for (const row of rows) row.hidden = !textOf(row, 0).toLowerCase().includes(filter.value.toLowerCase());
});

headers.forEach((header, column) => header.addEventListener('click', () => {
  const sign = header.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
  for (const other of headers) other.removeAttribute('aria-sort');
  header.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
  rows.sort((a, b) => sign * (column ? numberOf(textOf(a, column)) - numberOf(textOf(b, column))
    : textOf(a, 0).localeCompare(textOf(b, 0), undefined, {numeric: true})));
  table.tBodies[0].append(...rows);
}));
