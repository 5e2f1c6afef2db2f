package report

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/output/console"
)

// The parts of SARIF 2.1.0 that a report fills.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifRule struct {
		ID          string    `json:"id"`
		Summary     sarifText `json:"shortDescription"`
		Description sarifText `json:"fullDescription"`
		Help        sarifText `json:"help"`
		HelpURI     string    `json:"helpUri,omitempty"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifResult `json:"toolExecutionNotifications,omitempty"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId,omitempty"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations,omitempty"`
		Fingerprints sarifFingerprints `json:"partialFingerprints,omitzero"`
		Count        int               `json:"occurrenceCount,omitempty"`
	}
	sarifFingerprints struct {
		Primary string `json:"primaryLocationLineHash"` // the only one that GitHub reads
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region,omitzero"`
		} `json:"physicalLocation"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
)

// sarifRequireID is the id under which an unmet requirement is reported.
const sarifRequireID = "require"

// Braces would make placeholders (SARIF 3.11.5).
var sarifBraces = strings.NewReplacer("{", "{{", "}", "}}")

// Square brackets would make a link of a peer's words (SARIF 3.11.6), and a backslash would undo their escape.
var sarifBracket = lazy.Regexp(`(\\*)([\[\]])`)

func sarifMessage(message string) sarifText {
	return sarifText{sarifBraces.Replace(sarifBracket().ReplaceAllString(message, `$1$1\$2`))}
}

func newSARIFRule(id, when, fix, link string) sarifRule {
	summary := when
	if first, _, found := strings.Cut(when, ". "); found {
		summary = first + "."
	}
	return sarifRule{
		ID:          id,
		Summary:     sarifText{sarifBraces.Replace(summary)},
		Description: sarifText{sarifBraces.Replace(when)},
		Help:        sarifText{sarifBraces.Replace(fix)},
		HelpURI:     link,
	}
}

// fingerprints counts the results of a run that have each hash.
type fingerprints map[string]int

// next identifies a result from one run to the next. Results that look the same are told apart by their order.
func (seen fingerprints) next(identity ...string) sarifFingerprints {
	sum := sha256.Sum256([]byte(strings.Join(identity, "\n")))
	hash := fmt.Sprintf("%x", sum[:8])
	seen[hash]++
	return sarifFingerprints{fmt.Sprintf("%s:%d", hash, seen[hash])}
}

func writeSARIF(page *console.Page, r *Report) {
	run := sarifRun{Invocations: []sarifInvocation{{Successful: r.Unjudged == ""}}, Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name = "mcparley"
	for _, rule := range rules.All() {
		driver.Rules = append(driver.Rules, newSARIFRule(rule.ID, rule.When, rule.Fix, rule.Link))
	}
	driver.Rules = append(driver.Rules,
		newSARIFRule(sarifRequireID, "An extension named with --require is not on.", "Negotiate the extension.", ""))
	seen := fingerprints{}
	for _, f := range r.Findings {
		run.Results = append(run.Results, sarifResult{
			RuleID:       f.Rule,
			Level:        f.Severity.String(),
			Message:      sarifMessage(fmt.Sprintf("%s (%s) Fix: %s", f.Message, f.where(), f.Fix)),
			Locations:    []sarifLocation{r.locate(f.Frame)},
			Fingerprints: seen.next(f.Rule, string(f.Side), f.Extension, f.subject),
			Count:        f.Count,
		})
	}
	for _, q := range r.Requirements {
		if q.Met {
			continue
		}
		run.Results = append(run.Results, sarifResult{
			RuleID:       sarifRequireID,
			Level:        rules.Error.String(),
			Message:      sarifMessage(q.sentence()),
			Locations:    []sarifLocation{r.locate(0)},
			Fingerprints: seen.next(sarifRequireID, q.ID),
			Count:        1,
		})
	}
	if r.Unjudged != "" {
		run.Invocations[0].Notifications = []sarifResult{{Level: "error", Message: sarifMessage(r.notChecked())}}
	} else if r.Rewritten > 0 {
		run.Invocations[0].Notifications = []sarifResult{{Level: "note", Message: sarifMessage(r.conclusion())}}
	}
	page.JSON(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// locate returns the file and line of a frame, or for 0 of the whole capture.
func (r *Report) locate(frame int) (at sarifLocation) {
	file := r.File
	if frame > r.PrefixFrames {
		frame -= r.PrefixFrames
	} else if frame > 0 {
		file = r.PrefixFile
	}
	at.Physical.Artifact.URI = fileURI(file)
	// The lines of another tool's log are not its frames.
	if reader, err := capture.Open(file); err == nil {
		_ = reader.Close()
		at.Physical.Region.StartLine = frame + 1 // The header is line 1.
	}
	return at
}

func fileURI(path string) string {
	uri := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		uri.Scheme = "file"
		uri.Path = "/" + strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
