/**
 * Shows hunks, or a whole patch, with line numbers.
 * @param {string} id
 * @param {string} patch
 */
function patchView(id, patch) {
  let old = 0, now = 0, inHunk = false;
  const lines = patch.replace(/\n$/, '').split('\n').flatMap((text) => {
    const hunk = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(text);
    if (hunk) [old, now, inHunk] = [+hunk[1], +hunk[2], true];
    else if (text.startsWith('diff ')) inHunk = false;
    if (!inHunk && /^(index|---|\+\+\+) /.test(text)) return [];
    if (!inHunk && text.startsWith('diff ')) return { kind: 'heading', at: '', text: text.replace(/^diff --git a\/(.+) b\/\1$/, '$1') };
    if (hunk || !inHunk || text[0] === '\\') return { kind: 'meta', at: '', text };
    if (text[0] === '-') return { kind: 'removed', at: old++, text };
    if (text[0] === '+') return { kind: 'added', at: now++, text };
    old++;
    return { kind: '', at: now++, text };
  });
  return codeView(id, lines);
}

/**
 * Long lines wrap, so that nothing can hide beyond the edge.
 * @param {string} id
 * @param {{kind: string, at: number | string, text: string}[]} lines
 */
const codeView = (id, lines) => paged(id, lines,
  ({ kind, at, text }) => h(`div.line.${kind}`, null, h('span.at', { 'aria-hidden': 'true' }, at), h('span', null, text.replace(/\r$/, '') || ' ')),
  { name: 'div.code', step: 300 });

/**
 * @param {string} id
 * @param {Diff | undefined} diff
 */
function diffView(id, diff) {
  if (!diff) return empty('Reading the diff…');
  if (diff.omitted) return empty(`The diff is left out: ${diff.omitted}.`);
  const files = (diff.files ?? []).toSorted((a, b) => +!a.hunks - +!b.hunks);
  return [
    paged(`${id}-files`, files, (file, i) => h('div.file', null,
      h('div.name', null, h('code', null, file.path), h('span.faint', null, file.change, file.omitted && `; not shown, as ${file.omitted}`)),
      file.hunks && patchView(`${id}-${i}`, file.hunks)), { name: 'div.files', step: 20 }),
    !!diff.more && empty(`And ${count(diff.more, 'more file')}.`),
  ];
}
