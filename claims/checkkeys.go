package claims

import "reflect"

// mappingKeys is the part of [keys] for the checks that are mappings.
func mappingKeys() map[string]key {
	all := map[string]key{
		"Claim.file":      {"Files exist or do not, have a hash, or have or lack a pattern.", nil},
		"Claim.metric":    {"A number that a command prints is within bounds, or no worse than on the base.", nil},
		"Claim.coverage":  {"GREEN claims run a share of the functions.", nil},
		"Claim.data":      {"A row count, a sum or a value of a CSV, JSON Lines or SQLite file is as expected.", nil},
		"Claim.wired":     {"The real program uses a function.", nil},
		"Claim.generated": {"A generator changes nothing.", nil},
		"Claim.pushed":    {"The work tree is clean, and HEAD is on this branch of a remote, as in origin/main.", rule{"pattern": remoteBranch().String()}},
		"Claim.manual":    {"What the owner must look at. It holds once they say so, until its inputs change.", notBlank},

		"FileCheck.path":   {"A path or a glob. Each file that it matches is checked, and there must be one.", notBlank},
		"FileCheck.exists": {"With false, no file may match.", nil},
		"FileCheck.sha256": {"The hash of the bytes that git stores.", rule{"pattern": sha256Hex().String()}},
		"FileCheck.has":    {"A regular expression that must match. ^ and $ match at each line.", nil},
		"FileCheck.lacks":  {"A regular expression that must not match.", nil},

		"Metric.run":       {"A command for sh -c at the root. Metrics with the same one share a run.", notBlank},
		"Metric.json":      {"The key of the number in the JSON that it prints, as in latency.p95.", nil},
		"Metric.bench":     {"The Go benchmark that it runs, as in BenchmarkParse/small.", rule{"pattern": `^Benchmark\S*$`}},
		"Metric.unit":      {"The benchmark's column. The default is ns/op.", nil},
		"Metric.tolerance": {"How much worse than on the base it may be, as in 10%.", atLeast(0)},
		"Metric.better":    {"Which way it improves, where its bounds do not say.", oneOf("lower", "higher")},
		"Metric.timed":     {"It is a timing, so it runs alone and needs an idle machine. The default is true for a benchmark's times and rates.", nil},

		"Coverage.min":   {"The least share of functions, as in 80%.", rule{"minimum": 1, "maximum": 100}},
		"Coverage.paths": {"Globs of the files that count. The default is all.", nil},

		"Data.path":   {"The file, from the repository's root.", notBlank},
		"Data.run":    {"A command that writes the file first. Without one, the file is read from git.", nil},
		"Data.format": {"The file's format, where its name does not say.", oneOf(CSV, JSONLines, SQLite)},
		"Data.table":  {"The table or view of a SQLite file.", nil},
		"Data.where":  {"Only rows count whose columns have these values.", nil},
		"Data.sum":    {"A column to add up. With neither sum nor value, the rows are counted.", nil},
		"Data.value":  {"A column to read from the only row that counts.", nil},
		"Data.exact":  {"Takes every row as it is, even one that looks like totals or like another spelling of a value in where.", nil},
		"Data.equals": {"What the answer must be.", nil},

		"Wired.function": {"Its id, as in limiter/limiter.go#Limiter.Allow.", rule{"pattern": pointID().String()}},
		"Wired.from":     {"The Go entry point: the folder of a program, or the id of a library's function.", nil},
		"Wired.by":       {"A claim whose run or probe check must run the function.", nil},

		"Generated.run":     {"The generator: a command for sh -c at the root.", notBlank},
		"Generated.outputs": {"Globs of files that are deleted first, and must come back as they were.", nil},
	}
	for _, check := range []string{"Metric", "Data"} {
		for name, words := range map[string]string{"min": "at least", "max": "at most", "above": "greater than", "below": "less than"} {
			all[check+"."+name] = key{"The number must be " + words + " this.", nil}
		}
	}
	return all
}

func mappingShapes() map[reflect.Type]rule {
	return map[reflect.Type]rule{
		reflect.TypeFor[FileCheck](): {"required": []string{"path"}},
		reflect.TypeFor[Metric]():    {"required": []string{"run"}, "anyOf": []rule{has("json"), has("bench"), {"type": "null"}}, "not": has("json", "bench")},
		reflect.TypeFor[Coverage]():  {"required": []string{"min"}},
		reflect.TypeFor[Data]():      {"required": []string{"path"}, "not": has("sum", "value")},
		reflect.TypeFor[Wired]():     {"required": []string{"function"}, "anyOf": []rule{has("from"), has("by"), {"type": "null"}}, "not": has("from", "by")},
		reflect.TypeFor[Generated](): {"required": []string{"run"}},
	}
}
