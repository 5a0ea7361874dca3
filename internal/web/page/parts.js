// The pieces that several tabs are made of.

/**
 * @param {string} id
 * @param {Child} title
 * @param {...Child} children
 */
const card = (id, title, ...children) => h('section.card', { id }, title && h('h2', null, title), children);

/** @param {...Child} children */
const empty = (...children) => h('p.empty', null, children);

/** @param {Child[] | undefined} items */
const bullets = (items) => !!items?.length && h('ul.bullets', null, items.map((item) => h('li', null, item)));

/** @param {[string, Child][]} pairs those with no value are left out */
const facts = (pairs) => h('dl.facts', null, pairs.filter(([, value]) => value).map(([name, value]) => [h('dt', null, name), h('dd', null, value)]));

/** @param {string | undefined} text what a check printed, perhaps in colour */
const output = (text) => !!text && h('pre.output', { tabindex: 0 }, text.replace(/\x1b\[[\d;]*m|\r(?=\n)/g, '').trimEnd());

/**
 * @param {string} id
 * @param {Child} label
 * @param {() => unknown} act
 * @param {string} [kind]
 */
const button = (id, label, act, kind = '') => h(`button.${kind}`, { id, type: 'button', onclick: act }, label);

/**
 * A button that is one of several choices.
 * @param {string} id
 * @param {Child} label
 * @param {boolean} chosen
 * @param {() => unknown} choose
 */
const chip = (id, label, chosen, choose) =>
  h('button.chip', { id, type: 'button', 'aria-pressed': String(chosen), onclick: () => { choose(); draw(); } }, label);

/** @param {Step[]} steps */
function stepList(steps) {
  return steps.map(({ what, command }) => h('div.step', null, h('span', null, what), h('code', null, command), navigator.clipboard && h('button.small', {
    type: 'button', 'aria-label': `Copy ${command}`,
    onclick: (event) => navigator.clipboard.writeText(command).then(() => { event.target.textContent = 'Copied'; }),
  }, 'Copy')));
}

/** @param {string} id */
function toggle(id) {
  if (!state.open.delete(id)) state.open.add(id);
  draw();
}

/**
 * A line that opens. Its body is made only then.
 * @param {string} id
 * @param {Child} head
 * @param {() => Child} body
 */
function row(id, head, body) {
  const open = state.open.has(id);
  return h('li.row', { id }, h('button.head', { type: 'button', 'aria-expanded': String(open), onclick: () => toggle(id) }, head), open && h('div.body', null, body()));
}

/**
 * Draws the first items of a list, and more on demand, so that its length costs nothing.
 * @template T
 * @param {string} id
 * @param {T[]} items
 * @param {(item: T, index: number) => Child} each
 * @param {{name?: string, step?: number}} [options]
 */
function paged(id, items, each, { name = 'ul.rows', step = 100 } = {}) {
  const shown = state.shown.get(id) ?? step;
  const more = () => { state.shown.set(id, shown * 2); draw(); };
  return [
    h(name, { id }, items.slice(0, shown).map(each)),
    items.length > shown && button(`more-${id}`, `Show more (${number(items.length - shown)} left)`, more, 'more'),
  ];
}

/** Lets the live page choose between the run and the work tree, and returns whether it is the latter. */
function scope() {
  const own = !!source.checkout && (state.workTree || !state.story?.headline);
  const choices = !!source.checkout && !!state.story?.headline && h('div.segments', { role: 'group', 'aria-label': 'Which tree' },
    chip('scope-run', 'The run', !own, () => { state.workTree = false; }),
    chip('scope-own', 'Your work tree', own, () => { state.workTree = true; }));
  return { own, choices };
}
