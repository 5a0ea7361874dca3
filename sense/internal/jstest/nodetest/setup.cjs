"use strict";
const { writeSync } = require("node:fs");
const { isMainThread } = require("node:worker_threads");
const { plan, inTree, report } = require("../harness/plan.cjs");
const tracer = require("../harness/tracer.cjs");

// The runner's own process, and those that a test forks, load this too.
if (process.env.NODE_TEST_CONTEXT && !process.env.RECURVE_AT && isMainThread) {
  const api = require("node:test");
  // Only output tells the reporter which file the events that follow are from.
  writeSync(1, "\n.\n");
  const path = String(process.argv[1]);
  tracer.open(path, api, {});
  api.beforeEach((/** @type {any} */ context) => {
    // The canary is about to set the exit code, by which the runner would fail this file.
    if (context.name === plan.canary && process.exitCode) {
      report({ kind: "file", file: inTree(path), faults: [{ text: `its process would exit with ${process.exitCode}`, ifAllPass: true }] });
    }
    const end = tracer.begin(String(context.fullName).split(" > "));
    if (!end) throw new Error("left out"); // a skip would not keep its body from running
    context.after(end);
  });
}
