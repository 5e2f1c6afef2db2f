package tour

import "github.com/mcparley/mcparley/session/play/demo"

// lesson is what the tour says about one fault. Each hint has to fit two lines of a screen with 80 columns.
type lesson struct {
	fault demo.Fault

	symptom     string // follows the welcome, or the outcome of the fault before
	negotiation string // in Negotiation, if the fault shows there
	finding     string // in Warnings
	evidence    string // in Detail
	fix         string // ends the sentence "Press F to"
	outcome     string
}

var lessons = []*lesson{
	{
		fault:   demo.MisspeltExtension,
		symptom: "The tool report should run as a task, but it makes the client wait.",
		negotiation: "Negotiation shows what each side advertises. The client has tasks, " +
			"but the server has task. So Tasks is off.",
		finding: "Warnings names the cause of each fault, and its fix. " +
			"Here the server has misspelt the name of an extension.",
		evidence: "This is the evidence: the marked line is the misspelt name, " +
			"in the server's answer to server/discover.",
		fix:     "correct the name and restart the server",
		outcome: "Tasks is on, and report ran as a task.",
	},
	{
		fault:   demo.WrongOutput,
		symptom: "The call to forecast says ok, but real clients refuse its result.",
		finding: "mcparley checks each result against the tool's outputSchema. The result of forecast does not fit.",
		evidence: "The marked line is the wrong value: high is a string, " +
			"but the outputSchema of forecast promises a number.",
		fix:     "send a number and restart the server",
		outcome: "the result of forecast fits its schema.",
	},
	{
		fault:   demo.BlockedScript,
		symptom: "The tool chart has a view (an MCP App), but a host shows no chart.",
		finding: "mcparley reads the view's HTML, " +
			"and needs no browser to see what the Content Security Policy (CSP) will block.",
		evidence: "The marked HTML loads a script from cdn.example.com, and no csp allows that. " +
			"Declare the origin, or put the script in the HTML.",
		fix:     "put the script in the HTML and restart",
		outcome: "the view loads nothing that is blocked.",
	},
}
