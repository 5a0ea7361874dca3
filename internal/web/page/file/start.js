/** @type {{story: Story, diffs: Record<number, Diff>, conjectures: Lead[]}} */
const shared = JSON.parse(document.getElementById('shared')?.textContent ?? '');

state.story = shared.story;
start({
  diff: (moment) => shared.diffs[moment.seq] ?? { files: [], omitted: 'this file has room only for the latest' },
  conjectures: () => shared.conjectures,
});
