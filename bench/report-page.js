// Appended to a report. Reading offsetHeight makes the browser lay the page out.
{
  const now = () => document.body.offsetHeight && performance.now();
  const opened = now();
  const elements = document.querySelectorAll('*').length;
  const search = document.querySelector('[name=search]');
  search.value = 'case-';
  search.dispatchEvent(new Event('input', { bubbles: true }));
  const filtered = now() - opened;
  document.body.textContent =
    `\n  in Chromium: open ${opened.toFixed()} ms, filter ${filtered.toFixed()} ms, ${elements} elements\n`;
}
