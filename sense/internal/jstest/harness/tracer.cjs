// The tracer notes what runs, and for which test. It is the global function that probes call.
"use strict";
const { canary, remember } = require("./canary.cjs");
const { plan, report, inTree, identify, wanted } = require("./plan.cjs");

/**
 * @typedef {(name: string, body: () => void) => unknown} Declare
 * @typedef {{test: Declare & {only?: Declare}, it: Declare & {only?: Declare}, expect?: unknown}} Api
 */

const { env } = process;
const { parse, stringify } = JSON;

// A process that a test starts works for that test.
/** @type {{file: string, names: string[]}} */
let { file, names } = parse(env.RECURVE_AT ?? '{"file": "", "names": []}');
let seen = nothing();
/** @type {(() => void) | undefined} */
let declareCanary;

/** @returns {{ran: Set<string>, read: Set<string>, installed: Set<string>, spawned: boolean}} */
function nothing() {
  return { ran: new Set(), read: new Set(), installed: new Set(), spawned: false };
}

/** Credits what has run to the tests under way or, between tests, to their file. */
function flush() {
  const { ran, read, installed, spawned } = seen;
  if (!plan.trace || (ran.size + read.size + installed.size === 0 && !spawned)) return;
  seen = nothing();
  report({ kind: "trace", file, names, ran: [...ran], read: [...read], installed: [...installed], spawned });
}

/**
 * @param {string} nextFile
 * @param {string[]} nextNames
 */
function turnTo(nextFile, nextNames) {
  flush();
  report(nextFile ? { kind: "busy", file: nextFile, names: nextNames } : { kind: "idle", file });
  [file, names] = [nextFile, nextNames];
  env.RECURVE_AT = stringify({ file, names });
}

module.exports = Object.assign((/** @type {string} */ point) => void seen.ran.add(point), {
  flush,

  /**
   * @param {string} path of a test file that is about to load
   * @param {Api} api the runner's own functions
   * @param {Partial<Api> & {Object?: ObjectConstructor}} global where the tests may find them too, and where the code under test could replace them
   */
  open(path, api, global) {
    turnTo(inTree(path), []);
    const intact = remember(global.Object ?? Object);
    declareCanary = () => {
      for (const test of new Set([global.test ?? api.test, global.it ?? api.it])) {
        ((plan.files[file]?.focused && test.only) || test)(plan.canary, () => (intact() ? canary(global.expect ?? api.expect) : undefined));
      }
    };
  },

  /**
   * Called at the end of a file, so that the canary is its last test.
   * @param {string} name
   */
  loaded(name) {
    if (name !== file || !plan.canary) return;
    declareCanary?.();
    declareCanary = undefined;
  },

  /**
   * @param {string[]} titles
   * @returns {(() => void) | undefined} what ends the test; nothing if it is not to run
   */
  begin(titles) {
    const { name } = identify(file, titles);
    if (!wanted(file, name)) return undefined;
    turnTo(file, [...names, name]);
    return () => turnTo(file, names.filter((_, i) => i !== names.indexOf(name)));
  },

  close: () => turnTo("", []),

  /**
   * The runner reads all of a file's snapshots at once, which does not show whose each is. They are inputs anyway.
   * @param {string} name a path from the root
   */
  read(name) {
    if (!name.endsWith(".snap")) (/(^|\/)node_modules\//.test(name) ? seen.installed : seen.read).add(name);
  },

  /** What another program reads cannot be seen from here. The runner's own workers are no such program. */
  spawned: () => void (seen.spawned ||= file !== ""),
});
