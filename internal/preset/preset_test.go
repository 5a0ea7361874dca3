package preset_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/recurve-go/recurve/internal/preset"
)

func TestBuiltInPresetsAreSound(t *testing.T) {
	all := preset.With(nil)
	if problems := preset.Check(all); len(problems) > 0 || fmt.Sprint(all.Names()) != "[aider claude codex gemini opencode]" {
		t.Errorf("%v: %v", all.Names(), problems)
	}
}

func TestOnlyANameIsAPreset(t *testing.T) {
	for agent, want := range map[string]string{
		"claude": "claude ", "claude\n": "claude ", "opencode:ollama/qwen:7b": "opencode ollama/qwen:7b",
		"claude -p --foo": "", "./claude": "", "command claude": "", "claude;true": "", "claudette": "", "": "",
	} {
		name, model, ok := preset.With(nil).Parse(agent)
		if ok != (want != "") || ok && name+" "+model != want {
			t.Errorf("%q: got %q, %q, %t", agent, name, model, ok)
		}
	}
}

func TestAnOverrideKeepsTheOtherKeys(t *testing.T) {
	set := preset.With(preset.Set{
		"claude": {Budget: []string{}, Env: map[string]string{"A": "1"}, Price: preset.Price{Input: 5}},
		"deep":   {From: "claude", Extra: []string{"--effort", "high"}},
	})
	changed, deep, stock := set["claude"], set["deep"], preset.With(nil)["claude"]
	if len(changed.Budget) > 0 || len(changed.Env) != len(stock.Env)+1 || changed.Price != (preset.Price{Input: 5, Output: stock.Price.Output}) || !slices.Equal(changed.Args, stock.Args) {
		t.Errorf("got %+v", changed)
	}
	if deep.Program != "claude" || len(deep.Extra) != 2 || len(deep.Budget) == 0 || stock.Env["A"] != "" {
		t.Errorf("got %+v", deep)
	}
}
