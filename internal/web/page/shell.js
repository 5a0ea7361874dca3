const state = {
  /** @type {Story | undefined} */ story: undefined,
  /** @type {Set<string>} */ open: new Set(),
  /** @type {Map<string, number>} how much of each list is drawn */ shown: new Map(),
  /** @type {number | undefined} the chart's */ cursor: undefined,
  workTree: false,
  filter: '',
  status: '',
};

/** @type {Source} */
let source;

/** @type {{name: string, view: (story: Story) => Child, size?: (story: Story) => number | undefined}[]} */
const tabs = [
  { name: 'overview', view: overviewTab },
  { name: 'candidates', view: candidatesTab, size: (story) => candidatesOf(story).length },
  { name: 'claims', view: claimsTab, size: (story) => story.report.claims?.length },
  { name: 'frontier', view: frontierTab, size: (story) => story.frontier?.size },
  { name: 'conjectures', view: conjecturesTab },
];

function draw() {
  const { story } = state, app = document.getElementById('app'), tab = tabs.find(({ name }) => location.hash === `#${name}`) ?? tabs[0];
  if (story) document.title = `${story.questions.length ? `(${story.questions.length}) ` : ''}${[story.headline, story.repository, 'recurve'].filter(Boolean).join(' · ')}`;
  const header = h('header', null,
    h('div.bar', null,
      h('span.brand', null, 'recurve'), story && h('span.place', null, story.repository),
      story && (source.owner ? source.owner.bar(story) : [h('code', null, story.report.branch), h('span.grow')]),
      !story && h('span.grow'), h('button.small', { id: 'theme', type: 'button', 'aria-label': 'Switch between light and dark', onclick: switchTheme }, '◐')),
    story && h('nav', { 'aria-label': 'Sections' }, tabs.map(({ name, size }) =>
      h('a', { id: `tab-${name}`, href: `#${name}`, 'aria-current': name === tab.name && 'page' }, sentence(name), !!size?.(story) && h('span.size', null, number(size(story) ?? 0))))));
  const main = h('main', null,
    h('div.notices', { id: 'notices', role: 'status' }, source.owner?.notice()),
    story && [
      story.report.alerts.length > 0 && paged('alerts', story.report.alerts, (alert) => h('li.notice.bad', null, h('strong', null, 'Alert. '), alert.text), { name: 'ul.notices', step: 8 }),
      h('div.stack', { id: `view-${tab.name}` }, tab.view(story)),
    ]);
  /** @type {(keys: string, does: string) => Child} */
  const hint = (keys, does) => h('span', null, h('kbd', null, keys), ` ${does}`);
  const footer = story && h('footer', null, hint('1–5', 'sections'), hint('j k', 'next and previous'), hint('Enter', 'open'), hint('/', 'filter claims'), hint('← →', 'in the chart'));
  if (app) morph(app, h('div', { id: 'app' }, header, main, footer));
}

/** @param {string} name */
function go(name) {
  location.hash = name;
  draw();
}

/** @param {string} selector */
const focusOn = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus();

function switchTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = (dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches) ? 'light' : 'dark';
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const typing = event.target instanceof HTMLElement && event.target.matches('input, textarea, select') ? event.target : undefined;
  if (event.key === 'Escape') typing?.blur();
  if (typing || event.ctrlKey || event.metaKey || event.altKey || !state.story) return;
  if (/^[1-5]$/.test(event.key)) {
    go(tabs[+event.key - 1].name);
  } else if (event.key === '/') {
    event.preventDefault();
    go('claims');
    focusOn('#filter');
  } else if (event.key === 'j' || event.key === 'k') {
    const heads = /** @type {HTMLElement[]} */ ([...document.querySelectorAll('.head, .rows + .more')]);
    const at = heads.findIndex((head) => head === document.activeElement);
    heads[Math.max(0, at + (event.key === 'j' ? 1 : -1))]?.focus();
  }
}

/** @param {Source} from */
function start(from) {
  source = from;
  addEventListener('hashchange', draw);
  addEventListener('resize', draw);
  addEventListener('keydown', shortcut);
  draw();
}
