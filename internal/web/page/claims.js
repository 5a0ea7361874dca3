/** @param {Story} story */
function claimsTab(story) {
  const { own, choices } = scope(), checkout = own ? source.checkout?.() : undefined, measured = story.report.measured;
  const all = own ? checkout?.claims : story.report.claims ?? [];
  return [
    h('div.tools', { id: 'claim-tools' }, choices, h('span.grow'), own && source.owner?.measure(),
      source.owner && h('button', { id: 'add-claim', type: 'button', 'aria-expanded': String(state.open.has('draft')), onclick: () => { toggle('draft'); focusOn('#draft input'); } }, 'Add a claim')),
    source.owner?.drafts(),
    card('claims-card', '',
      !own && measured && h('p.faint', null, 'At the last green, ', h('code', null, shortID(measured.commit)), measured.rigour !== 'incremental' && ', measured afresh', '.'),
      checkout?.problem && empty(sentence(checkout.problem)),
      all ? claimList(own ? 'own' : 'run', all) : empty('Reading the work tree…'),
      checkout && stepList(checkout.next)),
  ];
}

/**
 * @param {string} tree
 * @param {Claim[]} all
 */
function claimList(tree, all) {
  if (!all.length) return empty('No claim has a status yet.');
  /** @type {Map<string, number>} */
  const tally = new Map();
  for (const c of all) tally.set(c.status, (tally.get(c.status) ?? 0) + 1);
  const status = tally.has(state.status) ? state.status : '', words = state.filter.toLowerCase().split(/\s+/).filter(Boolean);
  /** @param {Claim} c */
  const rank = (c) => (c.unapproved ? 0 : c.status === 'GREEN' ? 2 : 1);
  const found = all.filter((c) => (!status || c.status === status) && words.every((word) => `${c.id} ${c.says} ${c.check}`.toLowerCase().includes(word)))
    .sort((a, b) => rank(a) - rank(b));
  return [
    h('div.tools', { id: 'claim-filters' },
      h('input.grow', { id: 'filter', type: 'search', placeholder: 'Filter by id, words or check', 'aria-label': 'Filter the claims', value: state.filter,
        oninput: (event) => { state.filter = event.target.value; state.shown.delete(`claims-${tree}`); draw(); } }),
      chip('status-all', `All ${number(all.length)}`, !status, () => { state.status = ''; }),
      [...tally].map(([name, n]) => chip(`status-${name}`, `${name} ${number(n)}`, status === name, () => { state.status = name; }))),
    found.length ? paged(`claims-${tree}`, found, (c) => claimRow(tree, c)) : empty('No claim matches.'),
  ];
}

/**
 * @param {string} tree
 * @param {Claim} c
 */
function claimRow(tree, c) {
  const head = [
    h('span.status', null, badge(c.status)),
    h('span.what', null, h('strong', null, c.id), ' ', c.says, ' ', c.unapproved && badge('unapproved'), h('span.under', null, c.reason)),
    h('span.aside', null, [c.kind, c.tests && count(c.tests, 'test'), c.sealed && 'sealed', c.optional && 'optional'].filter(Boolean).join(' · ')),
  ];
  return row(`claim-${tree}-${c.id}-${c.tests ? c.status + (c.counts ?? '') : ''}`, head, () => [
    facts([
      ['Check', c.check && [h('code', null, c.check), c.sealed && ', and a sealed check']],
      ['Why', c.reason],
      ['Last measured as', c.was],
      ['Counts as', c.counts],
      ['Written by', c.author && authorWords(c.author) + (c.captured ? `, but for ${count(c.captured, 'captured test')}` : '')],
      ['Seen RED', c.seen_red],
      ['Ran', c.ran && [h('code', null, c.ran.command), c.ran.seconds >= 0.01 && `, in ${duration(c.ran.seconds)}`, c.ran.exit !== undefined && `, exit ${c.ran.exit}`]],
      ['Output', output(c.ran?.excerpt)],
      ['On the tree', c.ran && h('code', null, shortID(c.ran.tree))],
      ['Output’s SHA-256', c.ran && h('code', null, c.ran.output_sha256)],
    ]),
  ]);
}
