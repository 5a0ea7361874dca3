// Turns the log of a run into recurve's events.
"use strict";
const { stripVTControlCharacters } = require("node:util");
const { plan, identify, matches, wanted } = require("./plan.cjs");

/** @typedef {import("./types").Entry} Entry @typedef {import("./types").Fault} Fault */

/**
 * @template {Entry["kind"]} Kind
 * @param {Entry[]} entries
 * @param {Kind} kind
 */
function only(entries, kind) {
  return /** @type {Extract<Entry, {kind: Kind}>[]} */ (entries.filter((entry) => entry.kind === kind));
}

/**
 * Keeps what an agent can use: the message, and the frames in the tree.
 * @param {Fault[]} faults
 */
function describe(faults) {
  const lines = stripVTControlCharacters(faults.map(({ text }) => text).join("\n")).split("\n");
  const foreign = /^\s+at .*(\/node_modules\/|\bnode:|\(<anonymous>\))/;
  return lines.filter((line) => !foreign.test(line)).join("\n").replaceAll(`file://${plan.root}/`, "").replaceAll(`${plan.root}/`, "").trim();
}

/**
 * @param {string} output
 * @returns {import("./types").File | undefined} the first file of the tree that it points at
 */
function origin(output) {
  const home = process.cwd().slice(plan.root.length + 1);
  const names = [...output.matchAll(/[^\s("'`]+\.[cm]?[jt]sx?(?=[:\s)]|$)/g)].flatMap(([name]) => [name, `${home}/${name}`]);
  return plan.files[names.find((name) => Object.hasOwn(plan.files, name)) ?? ""];
}

/** @param {Extract<Entry, {kind: "test"}>} test */
function verdict({ status, faults }) {
  const [output, asserted] = [describe(faults), faults.some((fault) => fault.asserted)];
  if (status !== "failed" || asserted) return { verdict: status, output };
  // A missing export loads as undefined, and shows only when the test calls it.
  const missing = /^TypeError: .* is not a (function|constructor)|^ReferenceError: /m.test(output) && !origin(output)?.source;
  return { verdict: missing ? "uncompiled" : "failed", panicked: true, output };
}

/**
 * @param {string} file
 * @param {Entry[]} entries its own
 * @param {boolean} whole whether the run reached its end
 * @returns {object[]}
 */
function concludeFile(file, entries, whole) {
  const reported = only(entries, "test").map((test) => ({ ...identify(file, test.titles), ...verdict(test), seconds: (test.took ?? 0) / 1000 }));
  const [tests, canaries] = [reported.filter(({ name }) => name !== plan.canary && wanted(file, name)), reported.filter(({ name }) => name === plan.canary)];
  const failed = only(entries, "test").some(({ status, titles }) => status === "failed" && titles.at(-1) !== plan.canary);
  const stray = describe(only(entries, "file").flatMap(({ faults }) => faults.filter((fault) => !(failed && fault.ifAllPass))));
  if (reported.length === 0 && stray) {
    return [{ event: "loaded", file, verdict: origin(stray)?.source ? "unbuilt" : "uncompiled", output: stray }];
  }
  const forged = plan.canary && (canaries.length === 0 || canaries.some(({ verdict }) => verdict !== "failed"));
  const doubt = stray || (forged ? "a test that must fail was not reported as failing, so no pass of this file can be believed" : "");
  /** @type {object[]} */
  const events = tests.map(({ name, full, ...outcome }) => ({
    event: "end", file, name, case: full === name ? "" : full,
    ...outcome, ...(doubt && outcome.verdict === "passed" && { verdict: "crashed", output: doubt }),
  }));
  if (doubt || !whole) return doubt && whole ? [...events, { event: "loaded", file, verdict: "crashed", output: doubt }] : events;
  // A test in a skipped suite, behind a condition, or with an empty table.
  const absent = (plan.files[file]?.tests ?? []).filter((test) => !reported.some(({ name, full }) => name === test.name || matches(test, full)));
  return [...events, ...absent.filter(({ name }) => wanted(file, name)).map(({ name }) => ({ event: "end", file, name, verdict: "skipped" })), { event: "canary", verdict: "failed" }];
}

/** @param {Extract<Entry, {kind: "trace"}>[]} traces */
function concludeTraces(traces) {
  const marked = new Map(Object.entries(plan.files).map(([file, { mark }]) => [mark, file]));
  return traces.flatMap(({ file, names, ran, read }) => {
    /** @type {Record<string, number[]>} */
    const entered = {};
    for (const [mark, index] of ran.map((probe) => String(probe).split("."))) (entered[marked.get(mark ?? "") ?? ""] ??= []).push(Number(index));
    return (names.length > 0 ? names : [""]).map((name) => ({ event: "trace", file, name, entered, reads: read }));
  });
}

/**
 * @param {Entry[]} entries
 * @param {boolean} idle whether every test that began has ended
 * @returns {object[]}
 */
function conclude(entries, idle) {
  const whole = idle && only(entries, "run").length > 0;
  /** @type {Map<string, Entry[]>} */
  const files = new Map();
  for (const entry of [...only(entries, "test"), ...only(entries, "file")]) {
    (files.get(entry.file) ?? files.set(entry.file, []).get(entry.file))?.push(entry);
  }
  const strays = only(files.get("") ?? [], "file").map(({ faults }) => ({ event: "fault", verdict: "crashed", output: describe(faults) }));
  const skipped = (/** @type {string} */ file) => file === "" || plan.skip.some((pick) => pick.file === file && pick.name === "");
  const verdicts = [...files].flatMap(([file, own]) => (skipped(file) ? [] : concludeFile(file, own, whole)));
  const traces = only(entries, "trace");
  const outside = [...new Set(traces.flatMap(({ installed }) => installed))].map((name) => `${plan.lender}/${name}`);
  const witness = { event: "witness", watched: !traces.some(({ spawned }) => spawned), outside };
  return [...verdicts, ...concludeTraces(traces), ...(whole ? [...strays, witness] : [])];
}

module.exports = { conclude };
