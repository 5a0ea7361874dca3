package sense

import (
	"context"
	"maps"
	"slices"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/fidelity"
)

type reader func(context.Context, map[string][]byte) (map[string]*fidelity.Facts, error)

// inspect adds what a reader makes of each side of the revisions. It reads that many sides at once.
func inspect(ctx context.Context, texts map[string]fidelity.Revision, read reader, atOnce int) error {
	side := func(pick func(fidelity.Revision, string) []byte) (map[string]*fidelity.Facts, error) {
		return read(ctx, lo.PickBy(lo.MapValues(texts, pick), func(_ string, content []byte) bool { return content != nil }))
	}
	var was, now map[string]*fidelity.Facts
	var both errgroup.Group
	both.SetLimit(atOnce)
	both.Go(func() (err error) {
		was, err = side(func(r fidelity.Revision, _ string) []byte { return r.Old })
		return err
	})
	both.Go(func() (err error) {
		now, err = side(func(r fidelity.Revision, _ string) []byte { return r.New })
		return err
	})
	err := both.Wait()
	for name, text := range texts {
		text.Was, text.Now = was[name], now[name]
		texts[name] = text
	}
	return err
}

// Inspect adds to the revisions what the runners of a tree make of them, and finds that tree's referee.
func (s *Sensor) Inspect(ctx context.Context, req Request, texts map[string]fidelity.Revision) (*Referee, error) {
	m, err := s.open(ctx, req)
	if err == nil {
		err = inspect(ctx, texts, m.runners.Inspect, 1)
	}
	if err != nil {
		return nil, err
	}
	return m.Referee(ctx)
}

// Skim is a quick [Sensor.Inspect] that opens no tree, and so can take a helper of the tests for code.
// It asks for the contract only if a file is in another language than Go.
func Skim(ctx context.Context, texts map[string]fidelity.Revision, contract func() *claims.Contract) error {
	unread := maps.Clone(texts)
	for _, r := range runners {
		own := lo.PickBy(unread, func(name string, _ fidelity.Revision) bool { return r.IsSource(name) })
		if len(own) == 0 || !slices.ContainsFunc(Claims(contract()), func(c claims.Claim) bool { return c.Tests.Runner == r.Name() }) {
			continue
		}
		if err := inspect(ctx, own, r.Skim, 2); err != nil {
			return err
		}
		maps.Copy(texts, own)
		unread = lo.OmitByKeys(unread, lo.Keys(own))
	}
	return nil
}
