/** @type {Record<string, string>} */
const fates = {
  committed: 'It was a best, so it is on the branch.',
  carried: 'It was no best; the next try started from it.',
  dropped: 'The controller gave up on it, or the run halted.',
  discarded: 'It crossed the boundary, or failed the scan.',
  vetoed: 'The prover did not let it through.',
  unchanged: 'The agent changed nothing.',
  blocked: 'It was handed to the owner.',
};

/** @param {Story} story */
const candidatesOf = (story) => story.timeline.filter((m) => m.outcome).reverse();

/** @param {Story} story */
function candidatesTab(story) {
  const all = candidatesOf(story);
  return card('candidates-card', '', all.length ? paged('candidate-list', all, candidateRow) : empty('No turn has ended yet.'));
}

/** @param {Moment} m */
function candidateRow(m) {
  const id = `candidate-${m.seq}`, committed = m.outcome === 'committed';
  const head = [
    h('span.status', null, badge(m.outcome)),
    h('span.what', null, h('strong', null, momentName(m)), ` the ${m.role} on ${m.item} `, m.verdict && m.verdict !== 'CONTINUE' && badge(m.verdict),
      h('span.under', null, m.notes?.[0] ?? m.said)),
    h('span.aside', null, m.vector && vectorWords(m.vector)),
  ];
  return row(id, head, () => [
    facts([
      ['Fate', [fates[m.outcome], bullets(m.notes)]],
      ['The agent said', m.said && h('q', null, m.said)],
      ['The prover', m.proof && `${m.proof.verdict}: ${m.proof.reason}`],
      ['Verdict', m.verdict && `${m.verdict}${m.reason ? ` (${m.reason})` : ''}${m.vector ? `, with ${vectorWords(m.vector)}` : ''}`],
      ['The controller', m.overruled && `said ${m.overruled.verdict}, which the loop overruled`],
      ['Repeats the tests’', m.echoes?.join(', ')],
      ['Exemptions', bullets(m.exempted?.map((e) => `${e.path}: ${e.reason}`))],
      ['Ended', when(m.time) + (m.used ? `, after ${spent(m.used)}` : '')],
      ['Commit', committed && m.commit && h('code', null, shortID(m.commit))],
      [committed ? 'All of it is in' : 'Kept as', m.ref && h('code', null, m.ref)],
    ]),
    (committed || m.ref) && diffView(id, source.diff(m)),
  ]);
}

/** @param {Moment} m */
function showCandidate(m) {
  if (!m.outcome || !state.story) return;
  const place = candidatesOf(state.story).indexOf(m);
  if (place >= (state.shown.get('candidate-list') ?? 100)) state.shown.set('candidate-list', place + 10);
  state.open.add(`candidate-${m.seq}`);
  go('candidates');
  document.querySelector(`#candidate-${m.seq}`)?.scrollIntoView();
  focusOn(`#candidate-${m.seq} .head`);
}
