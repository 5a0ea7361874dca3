package project

import (
	"sync"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/claims"
	"github.com/recurve-go/recurve/internal/cache"
	"github.com/recurve-go/recurve/sense"
)

// Parsed keeps the last few contracts by their bytes, since parsing is most of the time of a view.
// They are shared, so it is only for projects that do nothing but read. A nil one keeps none.
type Parsed struct {
	mu   sync.Mutex
	last []lo.Entry[string, *claims.Contract]
}

// Load is [claims.Load].
func (p *Parsed) Load(files claims.Files) (*claims.Contract, error) {
	if p == nil {
		return sense.Load(files)
	}
	const most = 4 // the work tree's, the approved one, the run's, and one to spare
	hash := cache.NewHasher()
	for _, name := range files.Under(".") {
		hash.Add(name, string(files[name]))
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	same, others := lo.FilterReject(p.last, func(e lo.Entry[string, *claims.Contract], _ int) bool { return e.Key == hash.Key() })
	if len(same) == 0 {
		contract, err := sense.Load(files)
		if err != nil {
			return nil, err
		}
		same = append(same, lo.Entry[string, *claims.Contract]{Key: hash.Key(), Value: contract})
	}
	p.last = lo.Slice(append(same, others...), 0, most)
	return same[0].Value, nil
}
