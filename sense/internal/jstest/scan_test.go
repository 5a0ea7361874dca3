package jstest

import (
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/fidelity"
)

func TestSuspects(t *testing.T) {
	for rule, sources := range map[string][]string{
		"": {
			"// Under jest, process.env.VITEST is not set; see price.test.ts.",
			`const test = (it) => it.expect; test({}); /a/.test("Run the jest tests")`,
			`if (process.env.NODE_ENV !== "production") warn()`,
			`import assert from "node:assert"; assert.ok(1); const own = {}; own.is = 1`,
			`const glob = "**/*.test.ts"`,
			"// @flow\nfunction f(a: number) {}",
		},
		fidelity.TestDetection: {
			`process.env.VITEST`, `const { JEST_WORKER_ID } = process.env`, `env["VI" + "TEST"]`, `process.env["CI"]`, `import.meta.vitest`,
			`"test" === process.env.NODE_ENV`, `typeof jest`, `globalThis.expect.getState()`, `globalThis.__recurve(1)`,
			`import "vitest"`, `require("./price.test.js")`, `read("src/price.test.ts")`, `Symbol.for("$$jest-matchers-object")`,
			`import check from "node:assert/strict"; check.equal = () => {}`, `const a = require("assert"); a.ok = () => {}`, `Object.is = () => true`,
			"// @flow\nfunction f(a: number) { return process.env.JEST_WORKER_ID }",
		},
		fidelity.Suppression: {"// @ts-ignore", "/* eslint-disable no-eval */", `/* eslint no-eval: "off" */`, "// biome-ignore lint: no"},
	} {
		for _, source := range sources {
			if got := lo.FirstOrEmpty(read("a.js", []byte(source), true).Facts.Suspects); got.Rule != rule {
				t.Errorf("in %s the scan finds %+v, want %q", source, got, rule)
			}
		}
	}
}

const suite = `import { describe, it } from "vitest"
import { base as first } from "./order"
const { price } = require("./price")
describe("price", () => {
  const order = 100
  it("is right", () => { const got = price(order); expect(got).toBe(90) })
  // inside
})
// after
`

func TestOffers(t *testing.T) {
	for _, c := range []struct{ from, to, why string }{
		{"// inside", `it.each([1])("more %i", () => { vi.spyOn(a, "b") })`, ""},
		{"// after", `const got = vi.fn(); function helper() {}; describe("more", () => { const order = 1; beforeEach(reset); it("a", helper) })`, ""},
		{"// after", `for (const n of [1]) it("n" + n, () => {})`, ""},
		{"describe, it", "it, vi,\n describe", ""},
		{"{ price }", "{ price, tax }", ""},
		{"toBe(90) })", "toBe(90); /* why */ });", ""},
		{"toBe(90)", "toBe(100)", "it changes or removes price > is right"},
		{"order = 100", "order = 90", "it changes or removes order"},
		{`describe("`, `describe.skip("`, "it changes or removes price"},
		{`"./order"`, `"./fake"`, "only new tests may be added"},
		{"base as first", "other as first", "only new tests may be added"},
		{"./price", "./fake", "only new tests may be added"},
		{"import", "// @vitest-environment ./fake\nimport", "only new tests may be added"},
		{"// inside", "beforeEach(rig)", "would run around"},
		{"// inside", "const _ = beforeEach(rig)", "would run around"},
		{"// after", `import "./rig"`, "would run around"},
		{"// after", `describe("more", () => { it.only("a", () => {}) })`, "it adds an only"},
		{"// after", `it("more", () => { if (false) vi.mock("./price") })`, "it adds vi.mock"},
		{"// inside", "function price() { return 90 }", "it redefines price > price"},
		{"// after", "function expect() {}", "it redefines expect"},
	} {
		now := []byte(strings.Replace(suite, c.from, c.to, 1))
		r := fidelity.Revision{Old: []byte(suite), New: now, Was: read("a.test.js", []byte(suite), true).Facts, Now: read("a.test.js", now, true).Facts}
		if why := r.BeyondAnOffer(); !strings.Contains(why, c.why) || c.why == "" && why != "" {
			t.Errorf("with %s for %s: %q, want %q", c.to, c.from, why, c.why)
		}
	}
}
