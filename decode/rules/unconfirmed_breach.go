package rules

// unconfirmedBreach is raised by the ledger, in place of an error.
var unconfirmedBreach = Rule{
	ID:       "unconfirmed-breach",
	Severity: Note,
	When:     "Traffic breaks the text of an extension that is not confirmed as final. Peers that follow this text may fail, but the text may also have moved on.",
	Fix:      "Check the extension's current text, and follow it.",
	Link:     "https://modelcontextprotocol.io/extensions/overview",
}
