/** @param {Story} story */
function frontierTab(story) {
  const { own, choices } = scope(), checkout = own ? source.checkout?.() : undefined, frontier = own ? checkout?.frontier : story.frontier;
  return [
    source.owner && h('div.tools', { id: 'frontier-tools' }, choices, h('span.grow'), own && source.owner.measure()),
    card('frontier-card', '', frontier ? frontierList(own ? 'own' : 'run', frontier) :
      empty(!own ? 'The run has measured nothing yet.' : checkout ? 'The frontier has not been ranked here. That takes a measurement.' : 'Reading the work tree…')),
  ];
}

/**
 * @param {string} tree
 * @param {Frontier} frontier
 */
function frontierList(tree, { size, points, measured, stale }) {
  const some = points.length === size ? 'The riskiest come first.' : points.length ? `These are the ${points.length} riskiest.` : 'The log does not name them.';
  return [
    h('p.faint', null, size ? `${count(size, 'function')} that no passing claim runs. ${some}` : 'The frontier is empty: a passing claim runs every function that is not deferred.',
      measured && ` Measured ${when(measured)}. `, stale && badge('stale')),
    paged(`points-${tree}`, points, (p) => row(`point-${tree}-${p.id}`, [
      h('span.status', null, badge(p.state)),
      h('span.what', null, h('strong', null, p.id.slice(p.path.length + 1) || p.id), ` ${p.path}:${p.line}`, h('span.under', null, p.reasons?.join(', '))),
      h('span.aside', null, `weight ${p.weight}`),
    ], () => {
      const left = p.end - p.line + 1 - p.source.length;
      if (!p.source.length) return empty('Its source can no longer be read.');
      return [h('div.file', null, codeView(`source-${tree}-${p.id}`, p.source.map((text, i) => ({ kind: '', at: p.line + i, text })))), left > 0 && empty(`And ${count(left, 'more line')}.`)];
    })),
  ];
}
