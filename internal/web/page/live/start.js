/** Trades the code in the link for the token. */
async function enter() {
  const code = /^#code=(\w+)$/.exec(location.hash)?.[1];
  if (!code) return;
  history.replaceState(null, '', '/');
  live.busy.add('enter');
  try {
    [token, live.fault] = [(await (await call('session', { code })).json()).token, ''];
    watch();
  } catch (error) {
    live.fault = messageOf(error);
  }
  live.busy.delete('enter');
  draw();
}

addEventListener('hashchange', () => { live.result = undefined; enter(); });
addEventListener('click', (event) => closeMenus(event.target));
// An edit to the work tree leaves no trace in the log, and is most often made in another window.
addEventListener('focus', () => { if (token) refresh(); });
addEventListener('keydown', (event) => {
  if (event.key === 'Escape') closeMenus();
  if (token && (event.key === 'F5' || (event.key === 'r' && (event.ctrlKey || event.metaKey)))) {
    event.preventDefault(); // a reload would lose the token
    refresh();
  }
});

enter();
start({
  diff: liveDiff,
  checkout: liveCheckout,
  conjectures: () => liveCheckout()?.conjectures,
  owner: { bar: ownerBar, notice: ownerNotice, answer: answerForm, drafts: () => [state.open.has('draft') && draftForm(), draftList()], measure: measureButton, explore: exploreButton },
});
