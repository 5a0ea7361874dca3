/** @param {Story} story */
function overviewTab(story) {
  const { report, timeline, questions } = story;
  if (!story.headline) {
    return card('no-run', 'No run yet', empty('This page fills in by itself once one starts.'), stepList([{ what: 'To start one', command: 'recurve run --agent claude' }]));
  }
  return [
    verdictCard(story),
    timeline.length > 0 && card('progress', 'The vector over the cycles', chart(timeline)),
    questions.map((question) => questionCard(story, question)),
    report.denied.length > 0 && card('denied', 'Claimed by an agent, and denied by the measurement', paged('denials', report.denied.toReversed(), (d) =>
      h('li', null, h('p', null, h('span.faint', null, `Cycle ${d.cycle}, the ${d.role}: `), h('q', null, d.said)), bullets(d.found)), { name: 'ul.quotes', step: 3 })),
    card('record', 'On the record', recordFacts(report)),
  ];
}

/** @param {Story} story */
function verdictCard({ headline, summary, report, questions, frontier }) {
  const required = report.claims.filter((c) => !c.optional), green = required.filter((c) => c.status === 'GREEN').length;
  /** @type {(href: string, value: string, label: string) => Child} */
  const figure = (href, value, label) => h(href ? 'a.figure' : 'div.figure', { href: href || undefined }, h('strong', null, value), h('span', null, label));
  const steps = report.next.filter((step) => !(source.owner && questions.length && step.command === 'recurve answer'));
  return h(`section.card.verdict.${toneOf(headline)}`, { id: 'verdict' },
    h('div.tools', null, h('h1.grow', null, headline), questions.length > 0 && button('to-questions', `${count(questions.length, 'question')} ↓`, () => {
      document.querySelector('.question')?.scrollIntoView();
      focusOn('.question');
    }, source.owner && 'primary')),
    h('p.why', null, sentence(summary.replace(/^\(\S+\) /, ''))),
    bullets(report.notes),
    h('div.figures', null,
      figure('#claims', report.measured ? `${number(green)} of ${number(required.length)}` : '–', 'required claims GREEN'),
      figure('#candidates', number(report.commits.length), report.commits.length === 1 ? 'certified commit' : 'certified commits'),
      figure('#frontier', frontier ? number(frontier.size) : '–', 'uncovered'),
      figure('', duration(report.spent.seconds), usage(report.spent) || `${report.cycles} of ${count(report.limits.cycles, 'cycle')}`)),
    stepList(steps),
    report.merged && report.commits.length > 0 && empty('HEAD holds the run’s commits.'));
}

/**
 * @param {Story} story
 * @param {Question} q
 */
function questionCard(story, q) {
  const id = `question-${story.report.run}-${q.id}`, turn = q.ref ? story.timeline.findLast((m) => m.ref === q.ref) : undefined;
  return h('section.card.question', { id, tabindex: -1 },
    h('h2', null, `Question ${q.id}, on ${q.item} `, badge(q.kind)),
    h('p.prose', null, q.text),
    !!q.crossings?.length && [h('p.faint', null, `Its edit breaks these rules${q.approvable ? ', which an approval lifts for this edit alone' : ''}:`),
      bullets(q.crossings.map((c) => [h('code', null, c.path, c.line ? `:${c.line}` : ''), `: ${c.why} (${c.rule})`]))],
    q.points && paged(`${id}-points`, q.points, (point) => h('li', null, h('code', null, point.replace(/@\w+$/, ''))), { name: 'ul.bullets', step: 10 }),
    q.diff ? h('div.file', null, patchView(`${id}-diff`, q.diff)) : !source.owner && turn && diffView(id, source.diff(turn)),
    story.latest && source.owner?.answer(story, q));
}

/** @param {RunReport} report */
function recordFacts(report) {
  /** @type {<T>(id: string, items: T[], each: (item: T) => Child) => Child} */
  const some = (id, items, each) => items.length > 0 && paged(id, items, (item) => h('li', null, each(item)), { name: 'ul.plain', step: 5 });
  return facts([
    ['Run', [`${report.run}, on `, h('code', null, report.branch), ', from ', h('code', null, shortID(report.base))]],
    ['When', `${when(report.started)}${report.state === 'ended' ? ' to ' : ', last heard of '}${when(report.updated)}`],
    ['Last green', report.vector && [h('code', null, shortID(report.commit)), `: ${vectorWords(report.vector)}`]],
    ['Sandbox', report.sandbox],
    ['Prover', report.prover ? `passed ${report.prover.passed}, rejected ${report.prover.rejected}` : 'none was set'],
    ['Agents', some('agents', Object.entries(report.spent_by), ([role, spend]) => [`${role}: `, h('code', null, report.agents[role]), `, ${spent(spend)}`])],
    ['Captured tests', some('captured', report.captured, (c) => [h('code', null, c.test), `, by ${authorWords(c.author)}; seen RED: ${c.seen_red}`])],
    ['Answered', some('answered', report.answered, (q) => `${q.id}, on ${q.item}: ${[q.answer?.choice, q.answer?.text].filter(Boolean).join(': ')}`)],
    ['Deferred', some('deferrals', report.deferrals, (d) => `${count(d.points.length, 'function')}: ${d.reason}`)],
    ['Waived', some('waivers', report.waivers, (w) => `${w.claim || 'all that is unmet'}: ${w.reason}`)],
  ]);
}
