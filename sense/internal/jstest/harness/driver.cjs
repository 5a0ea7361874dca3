// The driver starts the runner, and turns its log into recurve's events. It runs
// none of the tree's code, so the secret that marks an event stays out of that code's reach.
"use strict";
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { StringDecoder } = require("node:string_decoder");

const folder = String(process.env.RECURVE_RUN);
const { secret, ...shared } = JSON.parse(fs.readFileSync(0, "utf8"));
fs.writeFileSync(`${folder}/plan`, JSON.stringify(shared));
const { plan } = require("./plan.cjs");
const { conclude } = require("./verdicts.cjs");

/** @param {object} event */
function emit(event) {
  process.stdout.write(`\n${secret}${JSON.stringify(event)}\n`);
}

/** @type {import("./types").Entry[]} */
const entries = [];
/** @type {Map<string, string[]>} what each file is busy with; an empty name stands for the file itself */
const busy = new Map();

/**
 * Tells recurve whose time is counting, and whom to blame if the run ends here.
 * @param {string} file
 * @param {string[]} names
 */
function occupy(file, names) {
  const before = busy.get(file) ?? [];
  for (const name of names) if (!before.includes(name)) emit({ event: name ? "start" : "load", file, name });
  for (const name of before) if (!names.includes(name)) emit({ event: "stop", file, name });
  busy.set(file, names);
}

/** @param {import("./types").Entry} entry */
function take(entry) {
  entries.push(entry);
  if (entry.kind === "busy") {
    const names = entry.names.filter((name) => name !== plan.canary);
    occupy(entry.file, names.length > 0 ? names : [""]);
  } else if (entry.kind === "idle" || entry.kind === "file") {
    // A test that is still under way when its file is done has ended its process.
    occupy(entry.file, entry.kind === "idle" ? [] : (busy.get(entry.file) ?? []).filter(Boolean));
  }
}

const [log, decoder, chunk] = [fs.openSync(`${folder}/log`, "r"), new StringDecoder(), Buffer.alloc(1 << 16)];
let partial = "";

function follow() {
  for (let size; (size = fs.readSync(log, chunk)) > 0; ) {
    const lines = (partial + decoder.write(chunk.subarray(0, size))).split("\n");
    partial = lines.pop() ?? "";
    for (const line of lines) take(JSON.parse(line));
  }
}

/** @returns {string[]} what Node is to run */
function program() {
  if (plan.compile) return [plan.compile.script];
  if (!plan.package) return [];
  const manifest = createRequire(process.cwd() + "/").resolve(plan.package + "/package.json");
  const { bin } = require(manifest);
  return [path.resolve(manifest, "..", bin[plan.package] ?? bin)];
}

/** @param {string[]} args */
function start(args) {
  const bins = (createRequire(process.cwd() + "/").resolve.paths("any") ?? []).filter((dir) => dir.endsWith("node_modules")).map((dir) => dir + "/.bin");
  const env = {
    ...process.env,
    PATH: [...bins, process.env.PATH].join(path.delimiter),
    NODE_OPTIONS: `--require ${JSON.stringify(path.join(__dirname, "preload.cjs"))} ${process.env.NODE_OPTIONS ?? ""}`,
  };
  // Its output passes through here, so that none of it can land inside an event.
  const runner = spawn(process.execPath, [...program(), ...args], { env, stdio: ["ignore", "pipe", "pipe"] });
  for (const stream of [runner.stdout, runner.stderr]) stream.on("data", (data) => process.stdout.write(data));
  const following = setInterval(follow, 50);
  runner.on("exit", (code) => {
    clearInterval(following);
    // A process that a test has left behind may hold the pipes open.
    setTimeout(() => [runner.stdout, runner.stderr].forEach((stream) => stream.destroy()), 100).unref();
    process.exitCode = code ?? 1;
  });
  runner.on("close", () => {
    follow();
    conclude(entries, [...busy.values()].flat().length === 0).forEach(emit);
    for (const name of ["plan", "log", "cache"]) fs.rmSync(`${folder}/${name}`, { recursive: true, force: true });
  });
}

try {
  if (plan.args) start([...plan.args, ...process.argv.slice(2)]);
  else emit({ event: "witness", watched: true });
} catch (error) {
  const why = String(error).split("\n")[0];
  emit({ event: "fault", verdict: "crashed", output: `${plan.package} cannot be started (${why}); install it, and list node_modules under \`carry\`` });
}
