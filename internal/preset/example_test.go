package preset_test

import (
	"fmt"

	"github.com/recurve-go/recurve/internal/preset"
)

func ExampleWith() {
	presets := preset.With(preset.Set{"brief": {From: "claude", Extra: []string{"--max-turns", "5"}}})
	name, model, ok := presets.Parse("brief:opus")
	fmt.Println(ok, presets[name].Program, presets[name].Extra, model)
	// Output: true claude [--max-turns 5] opus
}
