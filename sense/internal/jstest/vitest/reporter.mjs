import { fileURLToPath } from "node:url";
import { fault, inTree, report } from "../harness/plan.cjs";

/** @typedef {import("vitest").RunnerTask} Task */

/** @param {unknown[] | undefined} errors */
const faults = (errors) => (errors ?? []).map(fault);

/**
 * @param {string} file
 * @param {Task} task
 * @param {string[]} suites
 * @param {unknown[]} inherited the errors of the hooks around it
 */
function reportTask(file, task, suites, inherited) {
  const [titles, errors] = [[...suites, task.name], [...inherited, ...(task.result?.errors ?? [])]];
  if (task.type === "suite") {
    if (task.tasks.length === 0 && errors.length > 0) report({ kind: "file", file, faults: faults(errors) });
    return task.tasks.forEach((member) => reportTask(file, member, titles, errors));
  }
  const state = inherited.length > 0 ? "fail" : (task.result?.state ?? task.mode);
  const status = { pass: "passed", fail: "failed", skip: "skipped", todo: "skipped" }[/** @type {string} */ (state)];
  report({ kind: "test", file, titles, status, took: task.result?.duration, faults: faults(errors) });
}

export default class Reporter {
  reported = new WeakSet();

  /** @param {import("vitest/node").Vitest} vitest */
  onInit(vitest) {
    // The command line cannot add a setup file to those of the configuration.
    const here = fileURLToPath(new URL(".", import.meta.url));
    for (const project of vitest.projects) {
      project.config.setupFiles.unshift(here + "setup.mts");
      project.vite.config.server.fs.allow.push(here.slice(0, -1)); // to a DOM environment, vite serves nothing else from outside the project
    }
  }

  /** @param {import("vitest/node").TestModule} module */
  onTestModuleEnd(module) {
    const { filepath, tasks, result } = /** @type {{task: import("vitest").RunnerTestFile}} */ (/** @type {unknown} */ (module)).task;
    const file = inTree(filepath);
    if (this.reported.has(module)) return;
    this.reported.add(module);
    for (const task of tasks) reportTask(file, task, [], result?.errors ?? []);
    report({ kind: "file", file, faults: tasks.length > 0 ? [] : faults(result?.errors) });
  }

  /**
   * @param {import("vitest/node").TestModule[]} modules
   * @param {{VITEST_TEST_PATH?: string}[]} unhandled
   */
  onTestRunEnd(modules, unhandled) {
    // Before version 4, a file that did not load shows only here.
    for (const module of modules) if (module.errors().length > 0) this.onTestModuleEnd(module);
    for (const error of unhandled) report({ kind: "file", file: inTree(error.VITEST_TEST_PATH ?? ""), faults: [fault(error)] });
    report({ kind: "run" });
  }
}
