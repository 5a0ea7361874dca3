package evidence

import (
	"cmp"
	"runtime"
	"slices"
	"sort"
	"sync"

	"github.com/samber/lo"
	"github.com/tidwall/gjson"

	"github.com/recurve-go/recurve"
)

// Records are lines of a log, in order.
type Records []Record

// Of picks the records of a run.
func (rs Records) Of(run int) Records { return rs.pick(func(r Record) bool { return r.Run == run }) }

// Named picks the records with any of these names.
func (rs Records) Named(events ...string) Records {
	return rs.pick(func(r Record) bool { return slices.Contains(events, r.Event) })
}

func (rs Records) pick(keep func(Record) bool) Records {
	picked := make(Records, 0, lo.CountBy(rs, keep))
	for _, r := range rs {
		if keep(r) {
			picked = append(picked, r)
		}
	}
	return picked
}

// Before picks the records that come before the one with this number.
func (rs Records) Before(seq int) Records {
	return rs[:sort.Search(len(rs), func(i int) bool { return rs[i].Seq >= seq })]
}

// Last is the index of the last record with any of these names, or -1.
func (rs Records) Last(events ...string) int {
	_, i, _ := lo.FindLastIndexOf(rs, func(r Record) bool { return slices.Contains(events, r.Event) })
	return i
}

// Events decodes those of a run's records that the loop or the owner wrote.
func (rs Records) Events() ([]recurve.Event, error) {
	return Decode[recurve.Event](rs.pick(func(r Record) bool {
		return !slices.Contains([]string{RunStarted, RunResumed, CheckRan, TreeMeasured}, r.Event)
	}))
}

// Field reads one value by its gjson path, which costs far less than decoding the record.
func (r Record) Field(path string) gjson.Result { return gjson.GetBytes(r.line, path) }

// Decode decodes each record as a T.
func Decode[T any](records Records) ([]T, error) {
	all := make([]T, len(records))
	errs := inParts(len(records), func(from, to int) (err error) {
		for i := from; i < to && err == nil; i++ {
			err = records[i].Decode(&all[i])
		}
		return err
	})
	return all, cmp.Or(errs...)
}

// inParts gives each core its share of the indexes below n, and returns their results in order.
func inParts[R any](n int, do func(from, to int) R) []R {
	results := make([]R, runtime.GOMAXPROCS(0))
	var group sync.WaitGroup
	for part := range results {
		group.Go(func() { results[part] = do(n*part/len(results), n*(part+1)/len(results)) })
	}
	group.Wait()
	return results
}
