// Every Node process of a run starts with this. Module loaders get the tree's
// files with recurve's edits; the checkout, and what the tests themselves read, stay as they are.
"use strict";
const children = require("node:child_process");
const fs = require("node:fs");
const modules = require("node:module");
const { resolve } = require("node:path");
const { fileURLToPath } = require("node:url");
const vm = require("node:vm");
const { plan, inTree } = require("./plan.cjs");
const tracer = require("./tracer.cjs");

const loaders = /node:internal\/modules\/|\/node_modules\/(jest-\w+|@jest\/transform|(rolldown-)?vite|vite-node|vitest|tsx|ts-node|ts-jest|typescript|jiti|@swc-node\/\w+)\//;
const cwd = process.cwd.bind(process);

/** @param {object} global */
function equip(global) {
  return Object.defineProperty(global, "__recurve", { value: tracer, configurable: true, writable: true });
}

/**
 * @param {import("./types").File} file
 * @param {string | Buffer} content
 */
function edited({ probes, tail }, content) {
  // In latin1 a character is a byte. Lines and columns hold where git has changed the line ends.
  const lines = Buffer.from(content).toString("latin1").split("\n");
  for (const { line, column, text } of [...probes].reverse()) {
    const old = lines[line] ?? "";
    lines[line] = old.slice(0, column) + text + old.slice(column);
  }
  const result = Buffer.concat([Buffer.from(lines.join("\n"), "latin1"), Buffer.from(tail)]);
  return typeof content === "string" ? result.toString() : result;
}

/**
 * @param {Function} callee
 * @returns {boolean} whether a module loader called it
 */
function calledByLoader(callee) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = { stack: "" };
  Object.assign(Error, { stackTraceLimit: 1, prepareStackTrace: (/** @type {Error} */ _, /** @type {NodeJS.CallSite[]} */ sites) => String(sites[0]?.getFileName()) });
  Error.captureStackTrace(holder, callee);
  const caller = holder.stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return loaders.test(caller);
}

/**
 * @param {any} owner
 * @param {string} key
 * @param {(call: () => any, args: any[], wrapper: Function) => any} around
 */
function wrap(owner, key, around) {
  const original = owner[key];
  /** @this {unknown} @param {any[]} args */
  function wrapper(...args) {
    return around(() => original.apply(this, args), args, wrapper);
  }
  owner[key] = Object.defineProperties(wrapper, Object.getOwnPropertyDescriptors(original));
}

/** @param {unknown} file what fs takes for a path */
function nameOf(file) {
  if (file instanceof URL && file.protocol === "file:") return inTree(fileURLToPath(file));
  return typeof file === "string" ? inTree(resolve(cwd(), file)) : "";
}

/** @type {((name?: string) => void)[]} told of each file of the tree before it is read; with no name, of a process, which could read any */
const watchers = [];
let reading = false; // readFileSync may go through openSync

for (const [owner, keys] of /** @type {const} */ ([[fs, ["readFileSync", "readFile", "openSync", "open"]], [fs.promises, ["readFile", "open"]]])) {
  for (const key of keys) {
    const whole = key === (owner === fs ? "readFileSync" : "readFile");
    wrap(owner, key, (call, [path], wrapper) => {
      const name = reading ? "" : nameOf(path);
      if (!name) return call();
      for (const watch of watchers) watch(name);
      const file = Object.hasOwn(plan.files, name) && plan.files[name];
      // What a loader reads is no test data, and is an input anyway, but for prose and installed packages.
      if (!file && (/(^|\/)node_modules\/|\.(md|rst|go)$/.test(name) || !calledByLoader(wrapper))) tracer.read(name);
      const edit = file && whole && calledByLoader(wrapper) ? (/** @type {Buffer} */ content) => edited(file, content) : undefined;
      try {
        reading = true;
        return !edit ? call() : owner === fs ? edit(call()) : call().then(edit);
      } finally {
        reading = false;
      }
    });
  }
}

/** @param {() => unknown} call */
function spawning(call) {
  for (const watch of [...watchers, tracer.spawned]) watch();
  return call();
}

wrap(children.ChildProcess.prototype, "spawn", spawning);
for (const key of ["spawnSync", "execSync", "execFileSync"]) wrap(children, key, spawning);

wrap(vm, "createContext", (call) => equip(call()));
equip(globalThis);
modules.syncBuiltinESMExports();
process.on("exit", tracer.flush);

module.exports = { watchers };
