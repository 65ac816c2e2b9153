// Appended to the report of write-results, for a browser to run. Prints one line for each check.
{
  const lines = [];
  const check = (name, holds) => lines.push(`${holds ? 'ok' : 'FAILED'} ${name}`);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const filter = (name, value) => {
    const field = document.querySelector(`[name=${name}]`);
    field.value = value;
    field.dispatchEvent(new Event('input', { bubbles: true }));
    return document.querySelector('#shown').textContent;
  };
  try {
    check('the gate is red', document.title === 'deoptcheck: RED');
    check('a message stays text', !window.injected && all('#failures pre')[0].textContent.includes('/script><img'));
    check('a failure shows its difference and command',
      /expected +1\nactual +2\n.*repeat: +deoptcheck run/s.test(all('#failures pre')[0].textContent));
    check('the matrix has a column for each VM, tier and trigger',
      all('#matrix thead tr').map((row) => row.cells.length - 1).join() === '2,4,8');
    check('red cases come first', all('#matrix tbody tr')[0].querySelector('.fail')?.textContent === '1/5 fail');
    check('the page holds only part of the matrix', all('#matrix tbody tr').length < 400);
    const before = all('#matrix tbody tr').length;
    all('#matrix .more button')[0].click();
    check('more of it comes on request', all('#matrix tbody tr').length > before);

    check('filter by VM', filter('vm', 'hotspot-21') === '10000 of 20000 runs');
    check('and by tier', filter('tier', 'baseline') === '5000 of 20000 runs');
    check('and by trigger', filter('trigger', 'sweep') === '2500 of 20000 runs');
    check('and by name', filter('search', 'CASE-499') === '5 of 20000 runs');
    for (const name of ['vm', 'tier', 'trigger', 'search']) filter(name, '');
    check('filter by verdict', filter('verdict', 'fail') === '5 of 20000 runs');

    all('#matrix td.fail button')[0].click();
    check('a cell opens its runs', all('#details[open] .run').length === 1);
    check('proven lines are marked', all('.proven').map((row) => row.cells[2].textContent.trim()).join() === 'Deopt.here();');
  } catch (error) {
    check(error.stack, false);
  }
  document.body.textContent = `\n${lines.join('\n')}\ndone ${lines.length}\n`;
}
