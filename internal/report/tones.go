package report

import "github.com/recurve-go/recurve/world/job"

// A Tone is how a word is coloured. The page has a class of each name.
type Tone string

// The tones.
const (
	Good    Tone = "good"
	Bad     Tone = "bad"
	Warn    Tone = "warn"
	Info    Tone = "info" // under way, or only a lead
	Turning Tone = "turn"
	Plain   Tone = "plain"
)

// Tones gives each status, verdict and outcome its tone, on the terminal and on the page.
var Tones = map[string]Tone{
	"GREEN": Good, "RED": Bad, "BROKEN": Warn, "MANUAL": Warn, "WAIVED": Warn, "STALE": Warn, "WAITING": Plain, "SKIPPED": Plain,
	"pinned": Good, "covered": Good, "deferred": Plain, "uncovered": Bad, "unmeasurable": Warn,
	"survived": Bad, "hung": Warn, "unsure": Warn,
	"PROMOTED": Good, "SURVIVING": Info, "SURVIVED": Info, "FALSIFIED": Bad, "KILLED": Bad,
	"ADMIT": Good, "REFUSE-AND-INTERVIEW": Warn, "REFUSE-NOT-GATEABLE": Bad,
	"committed": Good, "carried": Info, "dropped": Bad, "discarded": Bad, "vetoed": Bad, "unchanged": Warn, "blocked": Warn,
	"STOP-SUCCESS": Good, "STOP-REVERT": Bad, "STOP-WAIVED": Warn, "HALT": Warn, "PIVOT": Turning,
	"running": Info, "paused": Warn, "died": Bad, "unknown": Bad, "unconfirmed": Bad,
	"ALERT": Bad, "stale": Warn, "unapproved": Warn, job.NoSandbox: Warn,
}
