package claims

import (
	"maps"
	"slices"
	"strings"

	"github.com/recurve-go/recurve/internal/text"
)

// Deferrals maps a surface point's id to the owner's decision to leave it uncovered.
type Deferrals map[string]Deferral

// A Deferral holds only while the function's body has the given hash.
type Deferral struct {
	Body   string
	Reason string
}

// Holds reports whether the point is deferred with this body.
func (d Deferrals) Holds(id, body string) bool {
	deferral, ok := d[id]
	return ok && deferral.Body == body
}

// The file groups points by reason, since `init` defers thousands with one.
type deferredFile struct {
	Deferred []deferredGroup `yaml:"deferred"`
}

type deferredGroup struct {
	Reason string   `yaml:"reason"`
	Points []string `yaml:"points"` // each is id@body
}

func loadDeferrals(data []byte) (Deferrals, error) {
	var file deferredFile
	doc, err := decode(DeferredFile, data, &file)
	if err != nil {
		return nil, err
	}
	all := Deferrals{}
	for i, group := range file.Deferred {
		doc.require(strings.TrimSpace(group.Reason) != "", at("deferred", i), "this deferral has no reason", "say under `reason` why the points stay uncovered")
		for j, point := range group.Points {
			cut := strings.LastIndex(point, "@")
			if cut < 0 || !strings.Contains(point, "#") {
				doc.require(false, at("deferred", i, "points", j), text.Quote(point)+" is not file.go#Function@hash", "add points with `recurve defer`")
				continue
			}
			// An id is only compared, never opened, so it may hold whatever a file's name can.
			doc.require(!strings.HasPrefix(point, "/") && !strings.HasPrefix(point, "../"), at("deferred", i, "points", j),
				text.Quote(point)+" leaves the repository", "add points with `recurve defer`")
			all[point[:cut]] = Deferral{point[cut+1:], group.Reason}
		}
	}
	return all, doc.err()
}

// Encode writes deferred.yaml.
func (d Deferrals) Encode() []byte {
	byReason := map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(d)) {
		byReason[d[id].Reason] = append(byReason[d[id].Reason], id+"@"+d[id].Body)
	}
	var file deferredFile
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		file.Deferred = append(file.Deferred, deferredGroup{reason, byReason[reason]})
	}
	return encode("Functions left uncovered on purpose. A deferral lapses when the function's body changes.", file)
}
