package approval

import (
	"github.com/samber/lo"

	"github.com/recurve-go/recurve/sense"
)

const words = "words"

// Words returns what the owner has said of `manual` claims, the latest last.
func (s Store) Words() ([]sense.Word, error) { return granted[sense.Word](s, words) }

// AddWord keeps earlier words too, since another branch may still have their inputs.
func (s Store) AddWord(word sense.Word) error {
	const kept = 2000
	return regrant(s, words, func(all []sense.Word) []sense.Word { return lo.Subset(append(all, word), -kept, kept) })
}
