function conjecturesTab() {
  const leads = source.conjectures();
  if (!leads?.length) {
    return card('conjectures-card', '', empty(leads ? 'No claim has falsifiers.' : 'Reading the work tree…'),
      leads && source.owner && stepList([{ what: 'To start a conjecture', command: "recurve conjecture ID 'what you think is true'" }]));
  }
  return [
    source.owner && h('div.tools', { id: 'conjecture-tools' }, h('span.grow'), source.owner.explore()),
    card('conjectures-card', '', h('p.faint', null, 'As last explored in the work tree. A survival is a lead, never a proof.'), paged('leads', leads, leadRow)),
  ];
}

/** @param {Lead} lead */
function leadRow(lead) {
  const head = [
    h('span.status', null, badge(lead.standing || 'untried')),
    h('span.what', null, h('strong', null, lead.id), ' ', lead.says, ' ', lead.stale && badge('stale'),
      h('span.under', null, lead.contradicted && 'Its check passes, yet a falsifier kills it: one of the two is wrong.')),
    h('span.aside', null, lead.count > 0 && `survived ${lead.count}, strength ${lead.strength}`),
  ];
  /** @param {Trial | undefined} trial */
  const result = (trial) => trial && [`${trial.outcome}: ${trial.reason}`, output(trial.output)];
  return row(`lead-${lead.id}`, head, () => [
    h('p.faint', null, lead.explored ? `Explored ${when(lead.explored)}.` : 'Its falsifiers have not been run here.', lead.stale && ' The work tree has changed since.'),
    lead.falsifiers?.map((f) => facts([
      ['Falsifier', [h('code', null, f.name), ` (${f.kind})`]],
      ['On its decoy', result(f.decoy)],
      ['On the conjecture', result(f.real) ?? 'not run, as it is not calibrated'],
    ])),
  ]);
}
