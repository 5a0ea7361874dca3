package javascript_test

import (
	"fmt"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/frontier/javascript"
)

func ExampleRead() {
	source := lo.Must(javascript.Read("cart.ts", []byte(`export class Cart {
	items: number[] = [];
	total(): number { return this.items.reduce((sum, item) => sum + item, 0); }
}`)))
	for _, function := range source.Functions() {
		fmt.Println(function.Name, "at line", function.Line)
	}
	// Output: Cart.total at line 3
}
