package claims

// presetKeys is the part of [keys] that lies below `presets`.
func presetKeys() map[string]key {
	return map[string]key{
		"Preset.from":      {"The built-in preset that gives the keys left out here.", nil},
		"Preset.program":   {"The agent's executable.", nil},
		"Preset.args":      {"The arguments that every turn starts with.", nil},
		"Preset.edit":      {"Arguments for the roles that write.", nil},
		"Preset.read_only": {"Arguments for the prover.", nil},
		"Preset.model":     {"Arguments that choose a model, with {model} in place of its name.", nil},
		"Preset.budget":    {"Arguments that limit spending, with {dollars} in place of what is left.", nil},
		"Preset.extra":     {"Arguments that come last.", nil},
		"Preset.env":       {"Variables to set for this agent.", nil},
		"Preset.sandboxed": {"What differs inside recurve's sandbox.", nil},
		"Preset.folders":   {"Where it keeps its settings and its login. A path may use variables, as in ${NAME:-default}.", nil},
		"Preset.keys":      {"The variables that hold its login. No other preset gets them.", nil},
		"Preset.login":     {"What it rewrites when it renews its login.", nil},
		"Preset.billing":   {"The ways to pay for it. The first that holds is in force.", nil},
		"Preset.events":    {"Rules that read its output. Every rule that matches a line applies, in order.", nil},
		"Preset.price":     {"Stands in for a cost that the agent has not reported yet.", nil},
		"Preset.errors":    {"Regular expressions for the error text of a failed turn. The first kind that matches counts.", nil},
		"Preset.resets":    {"Regular expressions that find when a limit ends, in a group named at (a local time), in (a duration) or seconds.", nil},

		"Sandboxed.env":       {"Variables to add.", nil},
		"Sandboxed.read_only": {"The prover's arguments in place of the preset's, since its checkout is mounted read-only.", nil},

		"Login.file":   {"The JSON file that holds the login.", nil},
		"Login.renews": {"The names of the values in it that may change, at any depth.", nil},
		"Login.fix":    {"How to log in, for messages.", nil},

		"Billing.env":          {"This way holds if the variable is set.", nil},
		"Billing.file":         {"This way holds if the JSON file has a value at the path in has.", nil},
		"Billing.has":          {"A path into that file.", nil},
		"Billing.says":         {"This way to pay, in words.", nil},
		"Billing.subscription": {"It is paid by subscription, and not by use.", nil},

		"Rule.when":   {"For a line of JSON: gjson paths, each with the value that it must have; * is any.", nil},
		"Rule.line":   {"For other lines: a regular expression, whose group names serve as paths.", nil},
		"Rule.doing":  {"Paths to what the agent is doing.", nil},
		"Rule.text":   {"The path to its final text, unless more follows.", nil},
		"Rule.append": {"The text, or the error, adds to what is there.", nil},
		"Rule.count":  {"Paths that add up to each part of the usage. One that starts with - is subtracted.", nil},
		"Rule.error":  {"Paths to the text with which the turn has failed, unless a rule with ok follows.", nil},
		"Rule.reset":  {"The path to when a limit ends, in Unix seconds.", nil},
		"Rule.ok":     {"The agent is at work, so earlier errors and ends are past.", nil},
		"Rule.end":    {"The process should now exit.", nil},

		"Count.input":   {"Paths to input tokens.", nil},
		"Count.cached":  {"Paths to input tokens that were read from a cache, and are not in input.", nil},
		"Count.output":  {"Paths to output tokens.", nil},
		"Count.dollars": {"Paths to the cost.", nil},
		"Count.key":     {"Counts with the same value at this path repeat one another.", nil},
		"Count.total":   {"The count is the whole turn's, and replaces all before it.", nil},

		"Price.input":  {"Dollars for a million input tokens.", atLeast(0)},
		"Price.output": {"Dollars for a million output tokens.", atLeast(0)},

		"Errors.unstartable": {"It cannot start as it is set up.", nil},
		"Errors.over_budget": {"It has spent its budget.", nil},
		"Errors.logged_out":  {"It has no valid login.", nil},
		"Errors.limited":     {"It has reached a usage limit.", nil},
		"Errors.transient":   {"Another try may work.", nil},
	}
}
