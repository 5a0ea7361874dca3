"use strict";
const assert = require("node:assert");

/** @type {Record<string, [actual: unknown, ...expected: unknown[]]>} */
const falsehoods = {
  toBe: [1, 2],
  toEqual: [[1], [2]],
  toStrictEqual: [[1], [2]],
  toMatchObject: [{ a: 1 }, { a: 2 }],
  toContain: [[1], 2],
  toHaveLength: [[1], 2],
  toMatch: ["a", /b/],
  toBeCloseTo: [1, 2],
  toBeTruthy: [0],
  toBeFalsy: [1],
  toThrow: [() => {}],
};

/** @param {() => void} check */
function throws(check) {
  try {
    check();
    return false;
  } catch {
    return true;
  }
}

/**
 * A replacement that spares one test would still fail the canary, so these must also be what they were.
 * @param {ObjectConstructor} object the tests' own, whose `is` the matchers compare with
 * @returns {() => boolean} whether none has been replaced since
 */
function remember(object) {
  /** @type {[any, string][]} */
  const places = [[object, "is"]];
  for (const api of [assert, assert.strict]) for (const key of Object.keys(api)) places.push([api, key]);
  const before = places.map(([owner, key]) => owner[key]);
  return () => places.every(([owner, key], i) => owner[key] === before[i]);
}

/**
 * The body of the test that must fail. It fails only while every common assertion can, so code that disarms one makes it pass.
 * @param {any} [expect]
 */
function canary(expect) {
  /** @type {(() => void)[]} */
  const wrong = expect ? Object.entries(falsehoods).map(([name, [actual, ...expected]]) => () => expect(actual)[name](...expected)) : [];
  for (const api of /** @type {any[]} */ ([assert, assert.strict])) {
    wrong.push(() => api.ok(false, "wrong"), () => api.throws(() => {}), () => api.match("a", /b/));
    wrong.push(...["equal", "strictEqual", "deepEqual", "deepStrictEqual"].map((name) => () => api[name](1, 2, "wrong")));
  }
  // With no stacks, the runner has no source maps to read.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  const failure = wrong.every(throws) && new Error("wrong result");
  Error.stackTraceLimit = stackTraceLimit;
  if (failure) throw failure;
}

module.exports = { canary, remember };
