const HELP = 'Click a box to zoom to it. Drag to pan, Ctrl+wheel to zoom, Esc to reset, / to search.';
const TIME_UNITS = [[1e9, 's'], [1e6, 'ms'], [1e3, 'µs'], [1, 'ns']];

const element = (id) => document.getElementById(id);
const profile = JSON.parse(element('profile').textContent);

const count = (number) => number.toLocaleString('en-US');
const percent = (part, whole) => `${(whole ? 100 * part / whole : 0).toFixed(2)}%`;
const weight = (amount) => (profile.isTime ? time(amount) : `${count(amount)} samples`);

// With enough digits to tell apart two times that differ by `step`.
function time(nanos, step = nanos / 1000) {
  const [size, unit] = TIME_UNITS.find(([least]) => nanos >= least) ?? [1, 'ns'];
  const digits = Math.max(0, Math.min(Math.ceil(Math.log10(size / step)), 9));
  return `${Number((nanos / size).toFixed(digits))} ${unit}`;
}

function flameScene() {
  const all = {name: 'all threads', heading: true, total: profile.total, children: []};
  const boxes = [];
  for (const [parent, index, total, self, calls] of profile.nodes) {
    const [name, descriptor] = parent < 0 ? [profile.threads[index], ''] : profile.frames[index];
    boxes.push({name, descriptor, heading: parent < 0, total, self, calls, children: []});
    if (total > 0) (boxes[parent] ?? all).children.push(boxes.at(-1));
  }

  const layOut = (parent) => {
    let start = parent.start;
    parent.children.sort((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
    return parent.children.map((box) => Object.assign(box, {start, end: start += box.total}));
  };
  const rows = [];
  Object.assign(all, {start: 0, end: all.total});
  for (let row = [all]; row.length > 0; row = row.flatMap(layOut)) rows.push(row);

  const describe = (box) => `${box.name}${box.descriptor ?? ''}\n` +
      `${weight(box.total)} (${percent(box.total, all.total)})` +
      (box.heading ? '' : `, self ${weight(box.self)}`) +
      (box.calls ? `, calls ${count(box.calls)}` : '');
  const summarize = (found) => `${percent(coveredBy(found), all.total)} of the total matches`;
  return {rows, length: all.total, markers: [], describe, summarize};
}

// Nested boxes count once.
function coveredBy(boxes) {
  let covered = 0;
  let reached = 0;
  for (const {start, end} of boxes.sort((a, b) => a.start - b.start)) {
    covered += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return covered;
}

function timelineScene() {
  const markers = profile.markers.map(([at, text]) => ({time: at, text}));
  let length = markers.reduce((last, marker) => Math.max(last, marker.time), 0);
  const lanes = profile.threads.map(() => []);
  for (const [thread, depth, frame, start, duration, unwound] of profile.slices) {
    const [name, descriptor] = profile.sliceFrames[frame];
    (lanes[thread][depth] ??= []).push({name, descriptor, start, end: start + duration, unwound});
    length = Math.max(length, start + duration);
  }
  const rows = lanes.flatMap((lane, thread) => (lane.length === 0 ? [] : [
    [{name: profile.threads[thread], heading: true, start: 0, end: length}],
    ...Array.from(lane, (row = []) => row.sort((a, b) => a.start - b.start || a.end - b.end)),
  ]));

  const describe = (item) => {
    if (item.heading) return item.name;
    if (item.text) return `${item.text}\nat ${time(item.time, 1)}`;
    return `${item.name}${item.descriptor}\n${time(item.end - item.start)} of ${profile.clock} ` +
        `time, from ${time(item.start, 1)}${item.unwound ? ', ended by an exception' : ''}`;
  };
  const summarize = (found) => `matching calls: ${count(found.length)}`;
  return {rows, length, markers, tick: time, describe, summarize};
}

// Throws SyntaxError for a bad /regex/.
function matcherFor(query) {
  if (query === '') return () => false;
  const [, pattern] = query.match(/^\/(.+)\/$/) ?? [];
  const regex = new RegExp(pattern ?? query.replace(/[^\w\s]/g, '\\$&'), 'i');
  return (name) => regex.test(name);
}

function search() {
  const query = element('search').value;
  try {
    chart.isMatch = matcherFor(query);
    const found = chart.scene.rows.flat().filter((box) => !box.heading && chart.isMatch(box.name));
    element('matches').textContent = query && chart.scene.summarize(found);
  } catch (error) {
    chart.isMatch = () => false;
    element('matches').textContent = error.message;
  }
  chart.draw();
}

function select(view) {
  for (const name of Object.keys(scenes)) {
    element(`show-${name}`).setAttribute('aria-pressed', name === view);
  }
  chart.show(scenes[view]);
  search();
}

function showMarker(marker) {
  select('timeline');
  const margin = scenes.timeline.length / 40;
  chart.zoom(marker.time - margin, marker.time + margin);
  showDetails(marker);
}

function showDetails(item) {
  element('details').textContent = item ? chart.scene.describe(item) : HELP;
}

function fillHeader() {
  document.title = element('title').textContent = profile.title || 'Profile';
  element('summary').textContent =
      `${profile.event}: ${weight(profile.total)}, threads: ${count(profile.threads.length)}`;
  const warnings = [...profile.warnings];
  if (profile.omittedNodes) {
    warnings.push(`The flame graph leaves out its ${count(profile.omittedNodes)} narrowest boxes.`);
  }
  if (profile.omittedSlices) {
    warnings.push(`The timeline leaves out the ${count(profile.omittedSlices)} shortest calls.`);
  }
  for (const textContent of warnings) {
    element('warnings').append(Object.assign(document.createElement('li'), {textContent}));
  }

  const {markers, rows} = scenes.timeline;
  element('show-timeline').hidden = rows.length + markers.length === 0;
  element('markers').hidden = markers.length === 0;
  element('markers').append(new Option(`Deoptimizations (${count(markers.length)})`));
  for (const marker of markers) {
    element('markers').append(new Option(`${time(marker.time)}: ${marker.text}`));
  }
}

const scenes = {flame: flameScene(), timeline: timelineScene()};
const chart = new Chart(element('viewport'), element('chart'), element('extent'), showDetails);

element('show-flame').addEventListener('click', () => select('flame'));
element('show-timeline').addEventListener('click', () => select('timeline'));
element('reset').addEventListener('click', () => chart.reset());
element('search').addEventListener('input', search);
element('markers').addEventListener('change', ({target}) => {
  if (target.selectedIndex > 0) showMarker(scenes.timeline.markers[target.selectedIndex - 1]);
});
document.addEventListener('keydown', (event) => {
  if (event.key === 'Escape') chart.reset();
  if (event.key === '/' && event.target !== element('search')) {
    event.preventDefault();
    element('search').focus();
  }
});

fillHeader();
showDetails(null);
select(location.hash === '#timeline' ? 'timeline' : 'flame');
