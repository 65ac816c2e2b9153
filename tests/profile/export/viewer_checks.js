// Uses the page as a person would, and judges it only by its text and its pixels.
// scripts/test-browser appends this to the page of a trace with these calls, in microseconds:
//   Main.run 0-1000 { Evil 100-300, which throws; Box.<init> 400-800 { Box.<init> 450-550 } }
(() => {
  const EVIL = 'Evil.<\/script><script>window.injected=1<\/script><\!--';
  const ROW = 18;
  const AXIS = 22;
  const byId = (id) => document.getElementById(id);
  const canvas = byId('chart');
  const results = [];

  function expect(name, actual, expected) {
    results.push(actual === expected ? `ok ${name}` :
        `FAILED ${name}: ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`);
  }

  // `x` is a share of the chart's width.
  function point(type, x, y, more = {}) {
    const {left, top, width} = canvas.getBoundingClientRect();
    const init = {clientX: left + x * width, clientY: top + y, cancelable: true, ...more};
    canvas.dispatchEvent(new (type === 'wheel' ? WheelEvent : MouseEvent)(type, init));
  }

  function detailsAt(x, y) {
    point('mousemove', x, y);
    return byId('details').textContent;
  }

  const nameAt = (x, y) => detailsAt(x, y).split('\n')[0];
  const row = (index) => index * ROW + 2;
  const colorAt = (x, y) => canvas.getContext('2d')
      .getImageData(Math.round(x * canvas.width), y * devicePixelRatio, 1, 1).data.join();

  function searchFor(text) {
    byId('search').value = text;
    byId('search').dispatchEvent(new Event('input'));
    return byId('matches').textContent;
  }

  expect('names are not run', window.injected, undefined);
  expect('the title is text', byId('title').textContent, '<i>.trace');
  expect('a warning is shown', byId('warnings').textContent.includes('overflowed'), true);
  expect('nothing else is loaded', document.querySelector('[src], [href]'), null);

  expect('a thread has its name', nameAt(0.5, row(1)), '<b>main</b>');
  expect('a box has its figures', detailsAt(0.3, row(3)),
         'Box.<init>()V\n400 µs (40.00%), self 300 µs, calls 1');
  expect('markup in a name is text', nameAt(0.5, row(3)), `${EVIL}()V`);
  expect('own time is left blank', colorAt(0.7, row(3)), '0,0,0,0');

  const plain = colorAt(0.5, row(3));
  expect('a recursion matches once', searchFor('<INIT>'), '40.00% of the total matches');
  expect('a match is coloured', colorAt(0.3, row(3)), '238,130,238,255');
  expect('others are not', colorAt(0.5, row(3)), plain);
  expect('text is not a pattern', searchFor('B.x'), '0.00% of the total matches');
  expect('a pattern is', searchFor('/^(B.x|Evil)/'), '60.00% of the total matches');
  expect('a bad pattern is explained', searchFor('/(/').startsWith('Invalid regular'), true);
  searchFor('');

  point('click', 0.5, row(3));
  expect('a click zooms', nameAt(0.02, row(3)) + nameAt(0.98, row(3)), `${EVIL}()V`.repeat(2));
  document.dispatchEvent(new KeyboardEvent('keydown', {key: 'Escape'}));
  expect('Esc resets', nameAt(0.02, row(3)), 'Box.<init>()V');

  byId('show-timeline').click();
  expect('the timeline is in the order of time', detailsAt(0.2, AXIS + row(2)),
         `${EVIL}()V\n200 µs of wall time, from 100 µs, ended by an exception`);
  expect('a marker is drawn', colorAt(0.5, AXIS + row(6)), '208,2,27,255');
  expect('a marker is described', detailsAt(0.5, AXIS - 4),
         'deoptimized Box.<init>()V at bci 12, from optimized\nat 500 µs');
  expect('the timeline is searched', searchFor('<init>'), 'matching calls: 2');

  for (let i = 0; i < 4; i++) point('wheel', 0.2, AXIS + row(2), {ctrlKey: true, deltaY: -100});
  expect('the wheel zooms', nameAt(0.9, AXIS + row(2)), `${EVIL}()V`);
  point('mousedown', 0.99, AXIS + row(1));
  point('mousemove', 0.01, AXIS + row(1), {buttons: 1});
  point('click', 0.01, AXIS + row(1));
  expect('a drag pans', nameAt(0.9, AXIS + row(2)), 'Box.<init>()V');

  byId('show-flame').click();
  byId('markers').selectedIndex = 1;
  byId('markers').dispatchEvent(new Event('change'));
  expect('the list leads to a marker', nameAt(0.02, AXIS + row(3)), 'Box.<init>()V');

  const report = document.createElement('pre');
  report.textContent = ['', ...results, `done ${results.length} checks`, ''].join('\n');
  document.body.append(report);
})();
