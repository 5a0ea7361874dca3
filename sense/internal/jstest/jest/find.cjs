"use strict";
const { createRequire } = require("node:module");

/**
 * Finds a part of the project's jest. A package manager may show each package only to those that depend on it.
 * @param {string[]} chain the packages that lead there from jest
 * @returns {string}
 */
module.exports = (...chain) => ["jest", ...chain].reduce((from, name) => createRequire(from).resolve(name), process.cwd() + "/");
