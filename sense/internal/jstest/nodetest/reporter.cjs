"use strict";
const { resolve } = require("node:path");
const { fault, inTree, report } = require("../harness/plan.cjs");

/**
 * The runner holds back each file's events until those of the file before it are out.
 * @param {AsyncIterable<{type: string, data: any}>} events
 */
module.exports = async function* reporter(events) {
  /** @type {string[]} */
  const titles = [];
  /** @type {string[][]} */
  let ended = [];
  let [file, said] = ["", ""];
  /** @param {string} path */
  const turnTo = (path) => {
    if (inTree(resolve(path)) === file) return;
    if (file) report({ kind: "file", file, faults: [] });
    [file, said, ended] = [inTree(resolve(path)), "", []];
  };
  for await (const { type, data } of events) {
    if (type === "test:stdout" || type === "test:stderr") turnTo(data.file);
    if (type === "test:stderr") said += data.message;
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    // A late error fails the file only by its exit code, which the canary has taken.
    if (type === "test:diagnostic" && /^(Error|Warning): .*asynchronous activity/.test(data.message)) report({ kind: "file", file, faults: [{ text: data.message }] });
    if (type !== "test:pass" && type !== "test:fail") continue;
    const { error, duration_ms: took, type: sort } = data.details;
    const faults = error && error.failureType !== "subtestsFailed" ? [fault(error.cause ?? error)] : [];
    if (data.nesting === 0 && resolve(data.name) === resolve(data.file ?? data.name) && inTree(resolve(data.name))) {
      turnTo(data.name);
      if (error) report({ kind: "file", file, faults: [{ text: said || String(error.message) }] });
    } else if (sort !== "suite") {
      const status = data.skip || data.todo ? "skipped" : error ? "failed" : "passed";
      ended.push([...titles.slice(0, data.nesting), data.name]);
      report({ kind: "test", file, titles: ended[ended.length - 1], status, took, faults });
    } else if (faults.length > 0) {
      // A suite's own error, as from a hook, is that of its members.
      const members = ended.filter((member) => titles.slice(0, data.nesting + 1).every((title, i) => title === member[i]));
      for (const member of members) report({ kind: "test", file, titles: member, status: "failed", faults });
      if (members.length === 0) report({ kind: "file", file, faults });
    }
  }
  turnTo("/");
  report({ kind: "run" });
};
