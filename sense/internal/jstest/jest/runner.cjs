// Jest's own test runner, with the tracer listening. A setup file on the command line would replace the project's.
"use strict";
const tracer = require("../harness/tracer.cjs");
const find = require("./find.cjs");

/** @typedef {import("@jest/types").Circus.TestEntry} Test */

const circus = require(find("@jest/core", "jest-config", "jest-circus/runner"));

/**
 * @param {Test | Test["parent"]} entry
 * @returns {string[]}
 */
const names = (entry) => (entry.parent ? [...names(entry.parent), entry.name] : []);

/**
 * @param {unknown} globalConfig
 * @param {unknown} config
 * @param {import("@jest/environment").JestEnvironment} environment
 * @param {unknown} runtime
 * @param {string} path
 * @param {unknown[]} rest
 */
module.exports = async function run(globalConfig, config, environment, runtime, path, ...rest) {
  const theirs = environment.handleTestEvent?.bind(environment);
  /** @type {Map<Test, () => void>} */
  const ends = new Map();
  /** @param {import("@jest/types").Circus.Event} event @param {import("@jest/types").Circus.State} state */
  environment.handleTestEvent = (event, state) => {
    if (event.name === "setup") {
      tracer.open(path, /** @type {any} */ (event).runtimeGlobals, /** @type {{}} */ (environment.global));
    } else if (event.name === "test_start") {
      const end = tracer.begin(names(event.test));
      if (end) ends.set(event.test, end);
      else event.test.mode = "skip";
    } else if (event.name === "test_done" || event.name === "test_skip" || event.name === "test_todo") {
      ends.get(event.test)?.();
    }
    return theirs?.(/** @type {any} */ (event), state);
  };
  try {
    return await (circus.default ?? circus)(globalConfig, config, environment, runtime, path, ...rest);
  } finally {
    tracer.close();
  }
};
