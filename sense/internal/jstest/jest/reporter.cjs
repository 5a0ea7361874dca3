"use strict";
const { fault, inTree, report } = require("../harness/plan.cjs");

module.exports = class Reporter {
  /**
   * @param {unknown} _
   * @param {import("@jest/test-result").TestResult} result
   */
  onTestFileResult(_, { testFilePath, testResults, testExecError, failureMessage }) {
    const file = inTree(testFilePath);
    for (const { ancestorTitles, title, status, duration, failureMessages, failureDetails } of testResults) {
      const faults = failureMessages.map((text, i) => ({ text, asserted: fault(failureDetails[i]).asserted || fault(text.replace(/^Error: /, "")).asserted }));
      report({ kind: "test", file, titles: [...ancestorTitles, title], status: ["passed", "failed"].includes(status) ? status : "skipped", took: duration ?? 0, faults });
    }
    report({ kind: "file", file, faults: testExecError ? [{ text: (testResults.length === 0 && failureMessage) || testExecError.message }] : [] });
  }

  onRunComplete() {
    report({ kind: "run" });
  }
};
