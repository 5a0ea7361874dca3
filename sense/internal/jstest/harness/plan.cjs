// What recurve asks of one run, and the way back to it.
"use strict";
const { openSync, readFileSync, writeSync } = require("node:fs");

const { parse, stringify } = JSON;
const folder = process.env.RECURVE_RUN;

/** @type {import("./types").Plan} */
const plan = parse(readFileSync(`${folder}/plan`, "utf8"));
const log = openSync(`${folder}/log`, "a");

/**
 * Each entry is written at once, since a runner may end its workers without warning.
 * @param {import("./types").Entry} entry
 */
function report(entry) {
  writeSync(log, stringify(entry) + "\n");
}

/**
 * @param {string} name an absolute path
 * @returns {string} the same from the root; empty outside it
 */
function inTree(name) {
  return name.startsWith(plan.root + "/") ? name.slice(plan.root.length + 1) : "";
}

/**
 * @param {any} error
 * @returns {import("./types").Fault}
 */
function fault(error) {
  const message = String(error?.message ?? error);
  const stack = String(error?.stack ?? "");
  const marked = ["matcherResult", "expected", "actual"].some((key) => key in Object(error));
  return {
    text: [stack.includes(message) ? stack : `${message}\n${stack}`, error?.diff, error?.id].filter(Boolean).join("\n"),
    asserted: marked || /Assertion|TestingLibrary/.test(error?.name) || /^(Assertion|\S*expect\b|Snapshot |promise (resolved|rejected) )/.test(message),
  };
}

/**
 * Finds the declaration that a running test comes from. It is a case of that if it is a row of a table, or a subtest.
 * @param {string} file
 * @param {string[]} titles its suites, then its own
 * @returns {{name: string, full: string}}
 */
function identify(file, titles) {
  const parts = titles.map((title) => title.replace(/[\0-\x1f\xa0]/g, " ").trim());
  const [full, declared] = [parts.join(" > "), plan.files[file]?.tests ?? []];
  if (parts.at(-1) === plan.canary) return { name: plan.canary, full };
  for (; parts.length > 0; parts.pop()) {
    const name = parts.join(" > ");
    const found = declared.find((test) => test.name === name) ?? declared.find((test) => matches(test, name));
    if (found) return { name: found.name, full };
  }
  return { name: full, full };
}

/**
 * @param {{pattern: string}} test
 * @param {string} name
 */
function matches({ pattern }, name) {
  return pattern !== "" && new RegExp(`^${pattern}$`).test(name);
}

/**
 * @param {string} file
 * @param {string} name
 * @returns {boolean} whether the test is to run
 */
function wanted(file, name) {
  const picks = (/** @type {import("./types").Pick} */ pick) => pick.file === file && (pick.name === "" || pick.name === name);
  return name === plan.canary || (!plan.skip.some(picks) && (plan.only.length === 0 || plan.only.some(picks)));
}

module.exports = { plan, report, inTree, fault, identify, matches, wanted };
