package e2e

import "testing"

func TestOnlyTheJSONOfADiffNamesTheEra(t *testing.T) {
	u := newUser(t)
	u.call(0, "-o modern.jsonl add a:=1")
	u.call(0, "-o legacy.jsonl --protocol 2025-11-25 add a:=1")
	stdout, _ := u.run(1, "diff", "modern.jsonl", "legacy.jsonl")
	u.sees(stdout, "protocol\n  handshake  changed", `"2025-11-25"`)
	u.misses(stdout, "era  changed")
	stdout, _ = u.run(1, "diff", "--format", "json", "modern.jsonl", "legacy.jsonl")
	u.sees(stdout, `"subject": "era"`)
}
