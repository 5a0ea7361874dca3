package javascript_test

import (
	"fmt"
	"testing"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/frontier/javascript"
)

const suite = `import { describe, it, test } from "vitest";

describe("cart", () => {
  it("adds", () => { expect(1).toBe(1); expect(2).toBe(2) }); // stays
  // goes
  it.skip("removes", () => {}, 9000);
  describe.each([1, 2])("of %i", () => test("sums $a.b", () => {}));
});

for (const n of [1, 2]) {
  test(` + "`counts ${n}`" + `, (t) => { t.skip() });
}
test.each([[1]])("costs $price (100%%)", () => {});
function shared() { it("is not listed", () => {}) }
`

func read(source string) *javascript.Source {
	return lo.Must(javascript.Read("a.test.ts", []byte(source)))
}

func TestTests(t *testing.T) {
	same(t, lo.Map(read(suite).Tests(), func(test javascript.Test, _ int) string {
		return fmt.Sprintf("%d %s /%s/ %v", test.Line, test.Name, test.Pattern, test.Span)
	}), `
4 cart > adds // {4 4}
6 cart > removes // {5 6}
7 cart > of %i > sums $a.b /cart > of .* > sums \$a\.b/ {7 7}
11 counts ${n} /counts .*/ {11 11}
13 costs $price (100%%) /costs .* \(100%\)/ {13 13}`)
}

func TestDemands(t *testing.T) {
	demands := read(suite + `it.only("alone", () => {})`).Demands()
	same(t, lo.Map([]string{"cart > adds", "cart > removes", "counts ${n}", "alone"}, func(name string, _ int) string { return fmt.Sprint(demands[name]) }), `
{4 2 [15] 5s 4}
{6 0 [15 6] 9s 6}
{11 0 [15 11] 5s 11}
{15 0 [] 5s 15}`)
}

func TestGroups(t *testing.T) {
	same(t, []string{fmt.Sprint(read(suite).Groups())}, "[{3 8} {10 12} {13 13} {4 4} {5 6} {7 7} {7 7}]")
}
