import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

// This file lies outside the project, from where a plain import would find no vitest.
const manifest = pathToFileURL(createRequire(process.cwd() + "/").resolve("vitest/package.json"));
/** @type {typeof import("vitest")} */
const { afterAll, beforeEach, expect, it, test } = await import(new URL("dist/index.js", manifest).href);

/** @type {{__recurve: typeof import("../harness/tracer.cjs"), expect?: unknown}} */
const global = /** @type {any} */ (globalThis);
const tracer = global.__recurve;

/**
 * @param {import("vitest").RunnerTask | undefined} task
 * @returns {string[]}
 */
const names = (task) => (task && !("filepath" in task) ? [...names(task.suite), task.name] : []);

export function install() {
  tracer.open(String(expect.getState().testPath), { test, it, expect }, global);
  beforeEach(({ task, skip, onTestFinished }) => onTestFinished(tracer.begin(names(task)) ?? skip()));
  // vitest writes a snapshot that is missing, and passes whatever the value was.
  beforeEach(({ task, onTestFinished }) =>
    onTestFinished(() => {
      const { added } = /** @type {any} */ (expect.getState().snapshotState) ?? {};
      if (added?.get?.(task.id) > 0) throw new Error("it has no snapshot to compare with; run the test to write one, and keep that");
    }),
  );
  afterAll(() => tracer.close());
}
