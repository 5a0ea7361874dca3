/** @type {Map<string, string>} what has been typed, so that it outlasts a change of tab */
const typed = new Map();

/** @param {string} id */
const field = (id) => ({ id, oninput: (/** @type {{target: HTMLInputElement}} */ event) => typed.set(id, event.target.value) });

/**
 * @param {Story} story
 * @param {Question} q
 */
function answerForm({ report: { run } }, q) {
  const id = `answer-${run}-${q.id}`, manual = q.kind === 'manual';
  /** @param {string} choice */
  const send = (choice) => async () => {
    const { working } = await (await call('answer', { run, question: q.id, choice, text: typed.get(id) ?? '' })).json();
    return `Question ${q.id} is settled. ${working ? 'The run takes it up after this cycle.' : 'Go on with `recurve run --resume`.'}`;
  };
  const placeholder = manual ? 'If it does not hold: what is wrong' : q.kind === 'deferral' ? 'Why they stay uncovered, or words for the agent' : 'Words for the agent';
  return h('div.answer', null,
    h('textarea', { ...field(id), rows: 2, placeholder, 'aria-label': `Your answer to question ${q.id}` }, typed.get(id)),
    h('div.tools', null,
      q.approvable && order(`${id}-approve`, manual ? 'It holds' : q.kind === 'deferral' ? 'Defer them' : 'Approve, and measure the edit', send('approve'), 'primary'),
      order(`${id}-reject`, manual ? 'It does not' : 'Reject', send('reject')),
      !manual && order(`${id}-words`, 'Send the words', send(''))));
}

/** @type {Record<string, {label: string, example: string}>} */
const checkKinds = {
  test: { label: 'A test', example: './limiter TestOverLimit' },
  run: { label: 'A shell command', example: 'go vet ./...' },
};

function draftForm() {
  const by = typed.get('draft-by') ?? 'test';
  /** @type {(name: string, label: string, placeholder: string) => Child} */
  const input = (name, label, placeholder) => h('label', null, label,
    h('input', { ...field(`draft-${name}`), placeholder, required: true, autocomplete: 'off', spellcheck: 'false', value: typed.get(`draft-${name}`) }));
  /** @type {(name: string, label: string, options: string[][]) => Child} */
  const select = (name, label, options) => h('label', null, label, h('select', { ...field(`draft-${name}`), onchange: draw },
    options.map(([value, text]) => h('option', { value, selected: typed.get(`draft-${name}`) === value }, text))));
  const add = async () => {
    const [id, says, kind, check] = ['id', 'says', 'kind', 'check'].map((name) => typed.get(`draft-${name}`)?.trim() ?? '');
    await call('draft', { id, says, kind, [by]: check });
    for (const name of ['id', 'says', 'check']) typed.delete(`draft-${name}`);
    state.open.delete('draft');
    return `${id} is kept as a draft.`;
  };
  return h('form.card', { id: 'draft', onsubmit: (event) => { event.preventDefault(); act('draft', add); } },
    h('h2', null, 'Add a claim as a draft'),
    h('div.fields', null,
      input('id', 'Id', 'LIM-3'), input('says', 'What it says', 'The 101st request in a minute gets 429.'),
      select('by', 'Checked by', Object.entries(checkKinds).map(([key, { label }]) => [key, label])), input('check', 'The check', checkKinds[by].example),
      select('kind', 'Kind', [['', 'goal'], ['guard', 'guard'], ['never', 'never']])),
    h('div.tools', null, h('button.primary', { id: 'draft-add' }, 'Add the draft'),
      h('span.faint', null, 'A draft is outside the contract, and nothing runs it.')));
}

function draftList() {
  const drafts = liveCheckout()?.drafts ?? [];
  return drafts.length > 0 && card('drafts', 'Drafts, yours and agents’', drafts.map((d) => h('div.tools', { id: `drafted-${d.id}` },
    h('p.claim', null, h('strong', null, d.id), ` ${d.says} (${d.kind || 'goal'})`, h('br'), h('code', null, d.test ? `test: ${d.test}` : `run: ${d.run}`)),
    order(`add-${d.id}`, 'Add to the contract', async () => {
      const { suite } = await (await call('add', d)).json();
      state.workTree = true;
      return `${d.id} is in ${suite}, and the next measurement runs its check. Review it with \`recurve approve\`.`;
    }),
    order(`drop-${d.id}`, 'Drop', () => call('drop', { id: d.id }).then(() => `${d.id} is dropped.`)))));
}
