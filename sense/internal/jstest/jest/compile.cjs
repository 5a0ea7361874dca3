// Fills jest's cache of compiled files. Later runs trust that, so this runs no test, and none of the code under test.
"use strict";
const { writeSync } = require("node:fs");
const modules = require("node:module");
const { pathToFileURL } = require("node:url");
const { plan, inTree } = require("../harness/plan.cjs");
const { watchers } = require("../harness/preload.cjs");
const find = require("./find.cjs");
const { foreign } = require("./foreign.cjs");

const { files } = /** @type {NonNullable<typeof plan.compile>} */ (plan.compile);
let [current, told] = ["", false];

// This is said before the content is at hand, so no code in it can take that back.
watchers.push((name) => {
  if (told || name === current || (name !== undefined && !foreign(name))) return;
  told = true;
  writeSync(1, "recurve: the compiler reads other files\n");
});

// Settings can import the product, and a macro can evaluate it.
const prototype = /** @type {any} */ (modules.prototype);
prototype._compile = new Proxy(prototype._compile, {
  apply: (run, module, args) => (foreign(inTree(String(args[1]))) ? process.exit(1) : Reflect.apply(run, module, args)),
});
modules.register(pathToFileURL(require.resolve("./foreign.cjs")));

async function compile() {
  const argv = await (require(find("jest-cli")).buildArgv ?? require(find("jest-cli", "./run.js")).buildArgv)(process.argv.slice(2)); // jest 29 does not export it
  const { configs } = await require(find("@jest/core", "jest-config")).readConfigs(argv, argv.projects ?? [process.cwd()]);
  const resolver = require(find("@jest/core", "jest-resolve")).default;
  for (const config of configs) {
    const transformer = await require(find("@jest/core", "@jest/transform")).createScriptTransformer(config);
    for (current of files) {
      const path = `${plan.root}/${current}`;
      if (!config.roots.concat(config.rootDir).some((/** @type {string} */ root) => path.startsWith(root + "/"))) continue;
      const esm = resolver.unstable_shouldLoadAsEsm(path, config.extensionsToTreatAsEsm);
      const options = { supportsDynamicImport: "SourceTextModule" in require("node:vm"), supportsExportNamespaceFrom: esm, supportsStaticESM: esm, supportsTopLevelAwait: esm };
      try {
        await (esm ? transformer.transformAsync(path, options) : transformer.transform(path, options));
      } catch {
        // The test that imports it will fail with this error.
      }
    }
  }
}

compile().then(() => process.exit(0));
