'use strict';

const data = JSON.parse(document.getElementById('data').textContent);
const find = (selector) => document.querySelector(selector);

// The worst first. A cell takes the first that any of its runs has.
const VERDICTS = ['crash', 'timeout', 'fail', 'error', 'unproven', 'known', 'pass', 'skipped'];
const isBad = (run) => run.rank < VERDICTS.indexOf('known');

const runs = data.runs.map(([name, check, vm, tier, trigger, verdict, repetition, proven, text, command]) => ({
  case: data.texts[name], check: data.texts[check], vm: data.texts[vm], tier: data.texts[tier],
  trigger: data.texts[trigger], verdict: data.texts[verdict], text: data.texts[text],
  command: data.texts[command],
  rank: VERDICTS.indexOf(data.texts[verdict]), column: `${vm} ${tier} ${trigger}`, repetition, proven,
}));
const distinct = (key) => [...new Set(runs.map((run) => run[key]))];
const vms = distinct('vm');

// Children that are strings become text, never markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(label, onclick) {
  return Object.assign(element('button', '', label), { type: 'button', onclick });
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(item[key])) groups.set(item[key], []);
    groups.get(item[key]).push(item);
  }
  return groups;
}

// Shows `step` items at a time, so that the size of the report does not decide that of the page.
function showInSteps(parent, items, step, render, wrapButton = (more) => more) {
  const showFrom = (start) => {
    parent.append(...items.slice(start, start + step).map(render));
    const left = items.length - start - step;
    if (left <= 0) return;
    const more = wrapButton(button(`Show more (${left} left)`, () => {
      more.remove();
      showFrom(start + step);
    }));
    more.classList.add('more');
    parent.append(more);
  };
  parent.replaceChildren();
  showFrom(0);
}

function renderRun(run, index) {
  const names = [run.case, run.check, run.tier && `${run.tier}, ${run.trigger}`, run.vm,
    run.repetition > 0 && `#${run.repetition + 1}`].filter(Boolean).join(' · ');
  const heading = [element('span', `verdict ${run.verdict}`, run.verdict), names, ' ',
    element('small', '', run.proven > 0 ? `${run.proven} proven` : '')];
  if (!run.text) return element('div', 'run', ...heading);
  const details = element('details', 'run', element('summary', '', ...heading), element('pre', '', run.text));
  details.open = isBad(run) && index < 3;
  if (run.command && navigator.clipboard) {
    details.append(button('Copy the command', () => navigator.clipboard.writeText(run.command)));
  }
  return details;
}

function renderSource(source) {
  const numbers = source.lines.length > 0 ? source.lines.map((_, i) => i + 1) : Object.keys(source.marks);
  const table = element('table', 'source');
  for (const number of numbers) {
    const mark = source.marks[number];
    const sites = mark ? `${mark.sites.length} ${mark.sites.length === 1 ? 'site' : 'sites'}` : '';
    const row = element('tr', mark ? 'proven' : '', element('td', '', sites), element('td', '', number),
      element('td', '', source.lines[number - 1] ?? mark.sites.join(', ')));
    if (mark) row.title = `${mark.frames} frames deoptimized:\n${mark.sites.join('\n')}`;
    table.append(row);
  }
  const about = source.lines.length > 0 ? 'sites proven by any run' : 'the source was not found';
  return element('div', '', element('h3', '', `${source.file}: ${about}`), element('div', 'scrolls', table));
}

const worstFirst = (some) => [...some].sort((a, b) => a.rank - b.rank);

function showDetails(name, chosen) {
  find('#details h2').textContent = name;
  showInSteps(find('#runs'), worstFirst(chosen), 30, renderRun);
  find('#sources').replaceChildren(...data.sources.filter((source) => source.case === name).map(renderSource));
  find('#details').showModal();
}

function renderHead(columns) {
  const levels = ['vm', 'tier', 'trigger'];
  return levels.map((level, depth) => {
    const row = element('tr', '', element('th', ''));
    columns.forEach((column, i) => {
      const continues = i > 0 && levels.slice(0, depth + 1).every((key) => column[key] === columns[i - 1][key]);
      if (continues) row.lastChild.colSpan++;
      else row.append(element('th', '', column[level] || 'not run'));
    });
    return row;
  });
}

function renderCell(name, cell) {
  if (!cell) return element('td', '');
  const worst = VERDICTS[cell.reduce((rank, run) => Math.min(rank, run.rank), VERDICTS.length)];
  const count = cell.filter((run) => run.verdict === worst).length;
  const label = `${count < cell.length ? `${count}/` : ''}${cell.length} ${worst}`;
  return element('td', worst, button(label, () => showDetails(name, cell)));
}

function showMatrix(chosen) {
  const { tiers, triggers } = data.head;
  const columns = [...groupBy(chosen, 'column').values()].map((group) => group[0]).sort((a, b) =>
    vms.indexOf(a.vm) - vms.indexOf(b.vm) || tiers.indexOf(a.tier) - tiers.indexOf(b.tier) ||
    triggers.indexOf(a.trigger) - triggers.indexOf(b.trigger));
  const cases = [...groupBy(chosen, 'case')].map(([name, own]) => ({ name, own, bad: own.some(isBad) }))
    .sort((a, b) => b.bad - a.bad);
  const renderRow = ({ name, own }) => {
    const cells = groupBy(own, 'column');
    return element('tr', '', element('th', '', button(name, () => showDetails(name, own))),
      ...columns.map((column) => renderCell(name, cells.get(column.column))));
  };
  const cellsInAStep = 3000;
  find('#matrix thead').replaceChildren(...renderHead(columns));
  showInSteps(find('#matrix tbody'), cases, Math.max(10, Math.ceil(cellsInAStep / (columns.length + 1))),
    renderRow, (more) => element('tr', '', element('th', '', more)));
}

function applyFilters() {
  const { search, verdict, vm, tier, trigger } = Object.fromEntries(new FormData(find('#filters')));
  const words = search.trim().toLowerCase();
  const chosen = runs.filter((run) =>
    (!verdict || run.verdict === verdict) && (!vm || run.vm === vm) && (!tier || run.tier === tier) &&
    (!trigger || run.trigger === trigger) &&
    (!words || run.case.toLowerCase().includes(words) || run.check.toLowerCase().includes(words)));
  find('#shown').textContent = `${chosen.length} of ${runs.length} runs`;
  const failures = worstFirst(chosen.filter(isBad));
  find('#failures').hidden = failures.length === 0;
  find('#failures h2').textContent = `Failures (${failures.length})`;
  showInSteps(find('#failures div'), failures, 10, renderRun);
  showMatrix(chosen);
}

document.title = `deoptcheck: ${data.head.conclusion}`;
find('#conclusion').textContent = data.head.conclusion;
find('#conclusion').className = ['pass', 'fail', 'error'][data.head.status];
find('#counts').textContent = data.head.counts;
find('#notes').textContent = data.head.notes.join('\n');
for (const key of ['verdict', 'vm', 'tier', 'trigger']) {
  for (const value of distinct(key).filter(Boolean)) find('#filters').elements[key].add(new Option(value, value));
}
find('#filters').oninput = applyFilters;
find('#filters').onsubmit = (event) => event.preventDefault();
applyFilters();
