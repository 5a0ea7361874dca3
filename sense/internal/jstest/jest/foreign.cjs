// Which files the compile job must not run. This is also its hook for ES modules, in a thread whose exit ends the process.
"use strict";
const { fileURLToPath } = require("node:url");
const { plan, inTree } = require("../harness/plan.cjs");

const { orders } = /** @type {NonNullable<typeof plan.compile>} */ (plan.compile);

/** @param {string} name from the root; empty outside it */
function foreign(name) {
  return name !== "" && !orders.includes(name) && !/(^|\/)node_modules\//.test(name);
}

/** @type {import("node:module").LoadHook} */
function load(url, context, next) {
  return url.startsWith("file:") && foreign(inTree(fileURLToPath(url))) ? process.exit(1) : next(url, context);
}

module.exports = { foreign, load };
