/** @type {Record<string, string>} */
const tones = JSON.parse('{{tones}}'); // the server fills it in

/** @param {string} word */
const toneOf = (word) => (Object.hasOwn(tones, word) ? tones[word] : 'plain');

/** @param {string} word */
const badge = (word) => h(`span.badge.${toneOf(word)}`, null, word);

/** @param {number} n */
const number = (n) => n.toLocaleString('en');

/**
 * @param {number} n
 * @param {string} noun
 */
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;

/** @param {string} id */
const shortID = (id) => id.slice(0, 10);

/** @param {string} text */
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} time */
const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** @param {number} seconds */
function duration(seconds) {
  const s = Math.round(seconds);
  if (s < 60) return `${seconds < 10 ? +seconds.toFixed(2) : s} s`;
  return s < 3600 ? `${Math.floor(s / 60)} min ${s % 60} s` : `${Math.floor(s / 3600)} h ${Math.floor(s / 60) % 60} min`;
}

/** @param {Spend} spend */
const usage = (spend) => [spend.tokens && count(spend.tokens, 'token'), spend.dollars && `$${spend.dollars.toFixed(2)}`].filter(Boolean).join(', ');

/** @param {Spend} spend */
const spent = (spend) => [duration(spend.seconds), usage(spend)].filter(Boolean).join(', ');

/** @param {Vector} v */
const unmet = (v) => v.open + v.regressed + v.broken;

/** @param {Vector} v */
function vectorWords(v) {
  const parts = /** @type {const} */ (['open', 'regressed', 'broken', 'uncovered', 'waived']).filter((key) => v[key]).map((key) => `${number(v[key] ?? 0)} ${key}`);
  return [...parts, ...(v.divergent ? ['divergent'] : [])].join(', ') || 'nothing left';
}

/** @param {Author} author */
function authorWords({ role, agent }) {
  if (role === 'unknown') return 'someone unknown';
  return `the ${role}${agent ? ` (${agent})` : ''}${role === 'planner' ? ', and approved by the owner' : ''}`;
}
