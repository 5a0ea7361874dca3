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
  probe: { label: 'A probe script', example: 'probes/isolation.sh' },
  check: { label: 'Another, in YAML', example: 'file: {path: README.md, has: Install}' },
};

function draftForm() {
  const by = typed.get('draft-by') ?? 'test';
  /** @type {(name: string, label: string, placeholder: string, kind?: string) => Child} */
  const input = (name, label, placeholder, kind = '') => h(`label.${kind}`, null, label,
    h('input', { ...field(`draft-${name}`), placeholder, required: name !== 'suite', autocomplete: 'off', spellcheck: 'false', value: typed.get(`draft-${name}`) }));
  /** @type {(name: string, label: string, options: string[][]) => Child} */
  const select = (name, label, options) => h('label', null, label, h('select', { ...field(`draft-${name}`), onchange: draw },
    options.map(([value, text]) => h('option', { value, selected: typed.get(`draft-${name}`) === value }, text))));
  const add = async () => {
    const [id, says, kind, suite, check] = ['id', 'says', 'kind', 'suite', 'check'].map((name) => typed.get(`draft-${name}`)?.trim() ?? '');
    const added = await (await call('draft', { id, says, kind, suite, [by]: check })).json();
    for (const name of ['id', 'says', 'check']) typed.delete(`draft-${name}`);
    state.open.delete('draft');
    state.workTree = true;
    return `${added.id} is a draft in ${added.suite}. Its check has not been run.`;
  };
  return h('form.card', { id: 'draft', onsubmit: (event) => { event.preventDefault(); act('draft', add); } },
    h('h2', null, 'Add a claim as a draft'),
    h('div.fields', null,
      input('id', 'Id', 'LIM-3'), input('says', 'What it says', 'The 101st request in a minute gets 429.', 'wide'),
      select('by', 'Checked by', Object.entries(checkKinds).map(([key, { label }]) => [key, label])), input('check', 'The check', checkKinds[by].example, 'wide'),
      select('kind', 'Kind', [['', 'goal'], ['guard', 'guard'], ['never', 'never']]), input('suite', 'Suite', 'The only one, if there is just one', 'wide')),
    h('div.tools', null, h('button.primary', { id: 'draft-add' }, 'Add the draft'),
      h('span.faint', null, 'Nothing is run. It counts for no run until you ', h('code', null, 'recurve approve'), ' it.')));
}
