/** @type {Record<string, {label: string, file: string}>} */
const formats = {
  html: { label: 'This page, to send on', file: 'report.html' },
  markdown: { label: 'Markdown', file: 'report.md' },
  json: { label: 'JSON', file: 'report.json' },
  receipt: { label: 'Receipt, unsigned', file: 'receipt.json' },
};

/**
 * @param {string} id
 * @param {string} label
 * @param {() => Promise<string>} action
 * @param {string} [kind]
 */
const order = (id, label, action, kind = '') =>
  h(`button.${kind}`, {
    id, type: 'button', 'aria-busy': live.busy.has(id) && 'true',
    onclick: (event) => { if (event.detail < 2) act(id, action); }, // a double click's second could meet the next question's button
  }, label);

/**
 * @param {string} id
 * @param {string} label
 * @param {Child} items
 */
const menu = (id, label, items) => h('div.menu', { id },
  h('button', { type: 'button', 'aria-expanded': String(state.open.has(id)), onclick: () => toggle(id) }, `${label} ▾`),
  state.open.has(id) && h('div.items', null, items));

/** @param {EventTarget | null} [but] the button of a menu that stays as it is */
function closeMenus(but) {
  const open = [...document.querySelectorAll('.menu')].filter((m) => m.firstChild !== but && state.open.delete(m.id));
  if (open.some((m) => m.contains(document.activeElement))) focusOn(`#${open[0].id} > button`);
  if (open.length) draw();
}

/** @param {Story} story */
function ownerBar({ report, runs, latest, headline }) {
  if (!headline) return h('span.grow');
  const { run } = report, working = latest && (report.state === 'running' || report.state === 'paused');
  /** @type {(path: string, body: object, then: string) => () => Promise<string>} */
  const steer = (path, body, then) => () => call(path, { run, ...body }).then(() => then);
  return [
    runs.length < 2 ? h('code', null, report.branch) : h('select', { id: 'run', 'aria-label': 'Run', onchange: (event) => { live.run = event.target.value; refresh(); } },
      h('option', { value: '' }, live.run ? 'The latest run' : `${report.branch} (latest)`), runs.map((r) => h('option', { id: `run-${r.run}`, value: r.run }, r.branch))),
    h('span.grow'),
    working && (report.state === 'paused'
      ? order('lift', 'Go on', steer('pause', { lift: true }, 'The run goes on.'), 'primary')
      : order('pause', 'Pause', steer('pause', {}, 'The run waits after this cycle.'))),
    working && menu('stop-menu', 'Stop', [
      order('stop', 'After this cycle', steer('stop', {}, 'The run halts after this cycle.')),
      order('stop-now', 'Now, and save the agent’s work', steer('stop', { now: true }, 'The run saves the agent’s work and halts.')),
    ]),
    menu('export-menu', 'Export', Object.entries(formats).map(([format, { label, file }]) => order(`export-${format}`, label, async () => {
      const href = URL.createObjectURL(await (await call('export', { run: String(run), format })).blob()), download = `recurve-${run}-${file}`;
      /** @type {HTMLElement} */ (h('a', { href, download })).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      return `Exported ${download}.`;
    }))),
  ];
}

function ownerNotice() {
  if (!token && !live.busy.has('enter')) {
    return h('section.card', { id: 'locked' }, h('h2', null, 'This page needs a new link'), live.fault && h('p', null, `${sentence(live.fault)}.`),
      h('p', null, 'Press ', h('kbd', null, 'Enter'), ' in the terminal where ', h('code', null, 'recurve ui'), ' runs, and open the link that it prints.'),
      h('p.faint', null, 'A link works once, and the page forgets its key on a reload. So nothing that your browser saves lets an agent act as you.'));
  }
  return [
    !state.story && !live.fault && empty('Reading the evidence…'),
    live.fault && h('p.notice.warn', { id: 'fault' }, h('strong', null, 'Not up to date. '), sentence(live.fault)),
    live.result && h(`p.notice.toast.${live.result.tone}`, { id: 'result' }, h('span.grow', null, live.result.text),
      button('dismiss', 'Dismiss', () => { live.result = undefined; draw(); }, 'small')),
  ];
}

/**
 * A button that runs checks, with what the owner should know first.
 * @param {string} id
 * @param {string} label
 * @param {() => Promise<string>} action
 */
function runsChecks(id, label, action) {
  if (!live.checkout) return null;
  const unapproved = live.checkout.claims.filter((c) => c.unapproved).length;
  return [
    h('span.faint', null, 'Runs the work tree’s checks', unapproved > 0 && `, ${number(unapproved)} of them unapproved`, live.checkout.sandbox === 'none' && ', with no sandbox'),
    order(id, live.busy.has(id) ? 'Running…' : label, action),
  ];
}

const measureButton = () => runsChecks('measure', 'Measure', async () => `Measured: ${vectorWords(await (await call('sense', {})).json())}.`);

const exploreButton = () => runsChecks('explore', 'Run the falsifiers',
  async () => `Explored ${count((await (await call('explore', {})).json()).conjectures.length, 'conjecture')}.`);
