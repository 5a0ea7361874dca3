/** What recurve asks of one run. Paths are from the root. */
export interface Plan {
  root: string;
  /** The user's own checkout, which `node_modules` is borrowed from. */
  lender: string;
  /** The npm package whose program is started; empty for Node itself. */
  package: string;
  /** Null if there is nothing to run. */
  args: string[] | null;
  trace: boolean;
  /** The name of the test that must fail; empty for none. */
  canary: string;
  /** With `only`, no other test runs. */
  skip: Pick[];
  only: Pick[];
  files: Record<string, File>;
  /** If set, this script is started in the runner's place. It compiles the files, and may run only the orders. */
  compile: { script: string; files: string[]; orders: string[] } | null;
}

export interface Pick {
  file: string;
  name: string;
}

export interface File {
  /** It is code under test. */
  source: boolean;
  /** It has a `test.only`. */
  focused: boolean;
  /** Its probes report this, a dot and their function's index. */
  mark: string;
  /** Lines and byte columns count from 0. */
  probes: { line: number; column: number; text: string }[];
  /** Code to add at its end. */
  tail: string;
  tests: { name: string; pattern: string }[];
}

export interface Fault {
  /** Its message and its stack. */
  text: string;
  asserted?: boolean;
  /** A test that failed would explain it. */
  ifAllPass?: boolean;
}

/** One line of the log that the processes of a run share. */
export type Entry =
  /** These tests are now under way; with none, the file is loading or in a hook. */
  | { kind: "busy"; file: string; names: string[] }
  | { kind: "idle"; file: string }
  | { kind: "trace"; file: string; names: string[]; ran: string[]; read: string[]; installed: string[]; spawned: boolean }
  | { kind: "test"; file: string; titles: string[]; status?: string; took?: number; faults: Fault[] }
  /** The runner is done with a file. A fault here belongs to none of its tests. */
  | { kind: "file"; file: string; faults: Fault[] }
  | { kind: "run" };
