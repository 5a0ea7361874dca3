/** @param {Moment} m */
const momentName = (m) => (m.outcome ? `Cycle ${m.cycle}` : 'Base');

/** @type {{kind: string, name: string, lane: number, shape: string, is: (m: Moment) => boolean}[]} */
const marks = [
  { kind: 'commit', name: 'commit', lane: 0, shape: 'm-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0', is: (m) => m.outcome === 'committed' },
  { kind: 'refused', name: 'discarded or vetoed', lane: 0, shape: 'm-4-4l8 8m0-8l-8 8', is: (m) => m.outcome === 'discarded' || m.outcome === 'vetoed' },
  { kind: 'asked', name: 'blocked', lane: 0, shape: 'm-4-4h8v8h-8z', is: (m) => m.outcome === 'blocked' },
  { kind: 'pivot', name: 'pivot', lane: 1, shape: 'm0-6l6 6l-6 6l-6-6z', is: (m) => m.verdict === 'PIVOT' },
  { kind: 'revert', name: 'revert', lane: 1, shape: 'm5-6v12l-11-6z', is: (m) => (m.overruled ?? m).verdict === 'STOP-REVERT' },
  { kind: 'divergent', name: 'divergent', lane: 2, shape: 'm0-5l6 10h-12z', is: (m) => !!m.vector?.divergent },
];

const stacked = /** @type {const} */ (['open', 'broken', 'regressed']);

/**
 * The vector over the cycles. Each series is one path, so a long run costs no more nodes than a short one.
 * @param {Moment[]} timeline
 */
function chart(timeline) {
  const width = Math.max(240, Math.min(document.documentElement.clientWidth, 1080) - (innerWidth > 640 ? 90 : 54));
  const left = 34, top = 34, floor = 150, pitch = (width - left) / Math.max(timeline.length, 6), bar = Math.max(0.5, Math.min(44, pitch * 0.68));
  /** @param {(v: Vector) => number} of */
  const most = (of) => timeline.reduce((n, m) => Math.max(n, m.vector ? of(m.vector) : 0), 0);
  const high = Math.max(1, most(unmet)), wide = most((v) => v.uncovered), bottom = floor + (wide ? 72 : 22), height = bottom + 18;
  /** @param {number} i */
  const x = (i) => +(left + (i + 0.5) * pitch).toFixed(2);
  /** @param {number} n */
  const y = (n) => +(floor - (n / high) * (floor - top)).toFixed(2);
  /** @type {(kind: string, each: (m: Moment, i: number) => string | false | undefined) => Element} */
  const series = (kind, each) => h(`path.${kind}`, { d: timeline.map((m, i) => each(m, i) || '').join('') });
  /** @type {(i: number, from: number, to: number) => string | false} */
  const column = (i, from, to) => from !== to && `M${x(i) - bar / 2} ${from}h${bar}V${to}h${-bar}z`;
  /** @param {number} i the unmet claims as last measured by then; a turn with no vector must not look like a zero */
  const before = (i) => { while (i > 0 && !timeline[i].vector) i--; const { vector } = timeline[i]; return vector ? unmet(vector) : 0; };
  /** @type {(at: number, label: number) => Child} */
  const level = (at, label) => [h('path.grid', { d: `M${left} ${at}H${width}` }), h('text', { x: left - 6, y: at + 4, 'text-anchor': 'end' }, label)];

  const at = Math.min(state.cursor ?? Infinity, timeline.length - 1), chosen = timeline[at], every = Math.ceil(40 / pitch);
  /** @param {number | undefined} i */
  const point = (i) => {
    if (i === undefined || i === at) return;
    state.cursor = Math.max(0, Math.min(i, timeline.length - 1));
    draw();
  };
  /** @param {MouseEvent} event */
  const follow = (event) => point(Math.floor((event.clientX - /** @type {Element} */ (event.currentTarget).getBoundingClientRect().left - left) / pitch));
  const readout = [momentName(chosen), chosen.outcome && `${chosen.outcome}, on ${chosen.item}`, chosen.vector && vectorWords(chosen.vector), chosen.verdict].filter(Boolean).join(' · ');

  const picture = h('svg.chart', {
    id: 'chart', width, height, tabindex: 0, role: 'slider', 'aria-label': 'The vector over the cycles; Enter opens a cycle',
    'aria-valuemin': 0, 'aria-valuemax': timeline.length - 1, 'aria-valuenow': at, 'aria-valuetext': readout,
    onpointermove: follow,
    onclick: (event) => { follow(event); if (event.pointerType !== 'touch') showCandidate(timeline[state.cursor ?? at]); },
    onkeydown: (event) => {
      const to = new Map([['ArrowLeft', at - 1], ['ArrowRight', at + 1], ['Home', 0], ['End', timeline.length - 1]]).get(event.key);
      if (to !== undefined || event.key === 'Enter') event.preventDefault();
      if (event.key === 'Enter') showCandidate(chosen);
      point(to);
    },
  },
  h('rect.cursor', { x: x(at) - Math.max(pitch, 3) / 2, y: top - 18, width: Math.max(pitch, 3), height: height - top + 18, rx: 6 }),
  (high % 2 ? [0, high] : [0, high / 2, high]).map((n) => level(y(n), n)),
  h('text.caption', { x: left, y: 10 }, 'Unmet claims'),
  stacked.map((key, k) => series(key, ({ vector }, i) => {
    if (!vector) return false;
    const below = stacked.slice(0, k).reduce((sum, under) => sum + vector[under], 0);
    return column(i, y(below), y(below + vector[key]));
  })),
  series('unmeasured', (m, i) => !m.vector && column(i, floor, y(before(i)))),
  marks.map(({ kind, lane, shape, is }) => series(kind, (m, i) =>
    is(m) && `M${x(i)} ${lane === 0 ? floor + 12 : y(before(i)) - (lane === 1 && m.vector?.divergent ? 22 : 9)}${shape}`)),
  wide > 0 && [
    level(bottom, 0), level(bottom - 26, wide), h('text.caption', { x: left, y: bottom - 32 }, 'Uncovered functions'),
    series('uncovered', (m, i) => m.vector && column(i, bottom, bottom - (26 * m.vector.uncovered) / wide)),
  ],
  timeline.map((m, i) => i % every === 0 && h('text', { x: x(i), y: height - 3, 'text-anchor': 'middle' }, m.outcome ? m.cycle : 'base')));

  /** @type {(kind: string, name: string, shape: string) => Child} */
  const key = (kind, name, shape) => h('li', null, h('svg', { width: 14, height: 14, 'aria-hidden': 'true' }, h(`path.${kind}`, { d: `M7 7${shape}` })), name);
  return [picture, h('p.readout', null, readout), h('ul.legend', null,
    stacked.filter((kind) => most((v) => v[kind])).map((kind) => key(kind, kind, 'm-5-5h10v10h-10z')),
    timeline.some((m) => !m.vector) && key('unmeasured', 'not measured', 'm-5-5h10v10h-10z'),
    marks.filter(({ is }) => timeline.some(is)).map(({ kind, name, shape }) => key(kind, name, shape)))];
}
