// The JSON of docs/ui.md, as far as the page reads it. The scripts are joined in the order of their names, and share one scope.

type Child = Node | string | number | false | null | undefined | Child[];

interface Vector { open: number; regressed: number; broken: number; uncovered: number; divergent: boolean; waived?: number }
interface Spend { seconds: number; tokens?: number; dollars?: number }
interface Step { what: string; command: string }
interface Author { role: string; agent?: string }
interface Crossing { path: string; line?: number; rule: string; why: string }

interface Moment {
  seq: number; time: string; cycle: number; role: string; item: string; outcome: string;
  commit?: string; ref?: string; said?: string; notes?: string[]; echoes?: string[]; exempted?: { path: string; reason: string }[];
  vector?: Vector; verdict?: string; reason?: string; overruled?: { verdict: string }; used?: Spend; proof?: { verdict: string; reason: string };
}

interface Claim {
  id: string; status: string; reason?: string; kind?: string; says?: string; check?: string; counts?: string; tests?: number;
  sealed?: boolean; optional?: boolean; unapproved?: boolean; was?: string; seen_red?: string; author?: Author; captured?: number;
  ran?: { command: string; tree: string; exit?: number; seconds: number; output_sha256: string; excerpt?: string };
}

interface Question {
  id: number; kind: string; item: string; text: string; ref?: string; crossings?: Crossing[]; points?: string[];
  diff?: string; approvable?: boolean; answer?: { choice?: string; text?: string };
}

interface RunReport {
  alerts: { kind: string; text: string }[];
  run: number; state: string; branch: string; base: string; commit: string; sandbox: string; notes?: string[]; vector?: Vector;
  started: string; updated: string; cycles: number; spent: Spend; limits: { cycles: number }; agents: Record<string, string>;
  measured?: { commit: string; rigour: string }; claims: Claim[]; commits: unknown[]; merged: boolean; next: Step[];
  denied: { cycle: number; role: string; said: string; found: string[] }[];
  captured: { test: string; author: Author; seen_red: string }[];
  answered: Question[]; deferrals: { reason: string; points: string[] }[]; waivers: { claim?: string; reason: string }[];
  prover?: { passed: number; rejected: number }; spent_by: Record<string, Spend>;
}

interface Point { id: string; path: string; line: number; end: number; state: string; weight: number; reasons?: string[]; source: string[] }
interface Frontier { size: number; points: Point[]; measured?: string; stale?: boolean }

// With an empty headline there is no run, and the report has only alerts.
interface Story {
  repository: string; runs: { run: number; branch: string }[]; headline: string; summary: string; latest: boolean;
  report: RunReport; timeline: Moment[]; frontier: Frontier | null; questions: Question[];
}

interface Trial { outcome: string; reason: string; output?: string }
interface Lead {
  id: string; says: string; standing: string; count: number; strength: number; contradicted: boolean; explored?: string; stale?: boolean;
  falsifiers: { name: string; kind: string; decoy: Trial; real?: Trial }[] | null;
}

interface Draft { id: string; says: string; kind?: string; test?: string; run?: string }
interface Checkout { problem?: string; sandbox: string; claims: Claim[]; drafts: Draft[]; frontier: Frontier | null; conjectures: Lead[]; next: Step[] }
interface Diff { files: { path: string; change: string; hunks?: string; omitted?: string }[] | null; more?: number; omitted?: string }

// What differs between the live page and the file. Those that return nothing yet draw again when they have it.
interface Source {
  diff(moment: Moment): Diff | undefined;
  conjectures(): Lead[] | undefined;
  checkout?(): Checkout | undefined;
  owner?: {
    bar(story: Story): Child;
    notice(): Child;
    answer(story: Story, question: Question): Child;
    drafts(): Child;
    measure(): Child;
    explore(): Child;
  };
}
