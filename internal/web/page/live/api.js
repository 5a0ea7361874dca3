// The token stays in this variable. Browsers write cookies and both kinds of web storage to disk, where an agent can read them.
let token = '';

const live = {
  run: '', // empty to follow the latest
  fault: '', // why what is shown may be old
  /** @type {{tone: string, text: string} | undefined} what came of the last action */ result: undefined,
  /** @type {Checkout | undefined} */ checkout: undefined,
  checkoutIsOld: true,
  /** @type {Map<number, Diff | undefined>} */ diffs: new Map(),
  /** @type {Set<string>} actions under way */ busy: new Set(),
};

/**
 * @param {string} path
 * @param {object} [body] makes it a POST
 */
async function call(path, body) {
  const used = token;
  const response = await fetch(`/api/${path}`, {
    method: body ? 'POST' : 'GET', body: JSON.stringify(body), credentials: 'omit', cache: 'no-store',
    headers: { Authorization: `Bearer ${used}`, 'Content-Type': 'application/json' },
  }).catch(() => { throw new Error('the server does not answer; is `recurve ui` still running?'); });
  if (response.ok) return response;
  if (response.status === 401 && token === used) token = '';
  throw new Error((await response.json()).error);
}

/** @param {string} path */
const get = async (path) => (await call(path)).json();

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => { setTimeout(resolve, ms); });

let asked = 0;

/** Reads the run again, and the work tree if a tab needs it. Of two readings at once, the later counts. */
async function refresh() {
  const turn = ++asked;
  try {
    /** @type {Story} */
    const story = await get(`story?run=${live.run}`);
    if (turn !== asked) return;
    if (story.report.run !== state.story?.report.run) [state.cursor, live.diffs] = [undefined, new Map()];
    [state.story, live.fault, live.checkoutIsOld] = [story, '', true];
  } catch (error) {
    live.fault = messageOf(error);
  }
  draw();
}

/** Follows the repository for as long as the token is this one. */
async function watch() {
  for (let own = token, pulse = ''; token === own;) {
    try {
      const next = (await get(`pulse?after=${live.fault ? '' : pulse}`)).pulse, began = performance.now();
      if (next !== pulse || live.fault) await refresh();
      pulse = next;
      await sleep(live.fault ? 3000 : Math.max(300, 2 * (performance.now() - began))); // a run needs the cores more
    } catch (error) {
      live.fault = messageOf(error);
      draw();
      await sleep(3000);
    }
  }
}

function liveCheckout() {
  if (live.checkoutIsOld && !live.busy.has('checkout')) {
    live.checkoutIsOld = false;
    live.busy.add('checkout');
    get('checkout')
      .catch((error) => ({ problem: messageOf(error), sandbox: '', claims: [], drafts: [], frontier: null, conjectures: [], next: [] }))
      .then((checkout) => { live.checkout = checkout; live.busy.delete('checkout'); draw(); });
  }
  return live.checkout;
}

/** @param {Moment} moment */
function liveDiff({ seq }) {
  const { diffs } = live;
  if (!diffs.has(seq)) {
    diffs.set(seq, undefined);
    get(`diff?run=${state.story?.report.run}&seq=${seq}`)
      .catch((error) => ({ files: [], omitted: messageOf(error) }))
      .then((diff) => { diffs.set(seq, diff); draw(); });
  }
  return diffs.get(seq);
}

/**
 * Does what the owner asked for, once, and says what came of it.
 * @param {string} name
 * @param {() => Promise<string>} action
 */
async function act(name, action) {
  if (live.busy.has(name)) return;
  live.busy.add(name);
  live.result = undefined;
  draw();
  live.result = await action().then((text) => ({ tone: 'good', text }), (error) => ({ tone: 'bad', text: sentence(messageOf(error)) }));
  await refresh();
  live.busy.delete(name);
  draw();
}
