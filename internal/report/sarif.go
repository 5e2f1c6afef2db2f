package report

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/text"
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
		Description sarifText `json:"fullDescription"`
		Help        sarifText `json:"help"`
		HelpURI     string    `json:"helpUri,omitempty"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifResult `json:"toolExecutionNotifications,omitempty"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId,omitempty"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
		Count     int             `json:"occurrenceCount,omitempty"`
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

// Square brackets would make a link of a peer's words (SARIF 3.11.6).
var sarifPlain = strings.NewReplacer("[", `\[`, "]", `\]`)

func writeSARIF(page *text.Page, r *Report) {
	run := sarifRun{Invocations: []sarifInvocation{{Successful: r.Judged}}, Results: []sarifResult{}}
	driver := &run.Tool.Driver
	driver.Name = "mcparley"
	for _, rule := range rules.All() {
		driver.Rules = append(driver.Rules, sarifRule{rule.ID, sarifText{rule.When}, sarifText{rule.Fix}, rule.Link})
	}
	driver.Rules = append(driver.Rules, sarifRule{"require", sarifText{"An extension named with --require is not on."}, sarifText{"Negotiate the extension."}, ""})
	add := func(rule string, severity rules.Severity, message string, frame, count int) {
		at := r.locate(frame)
		run.Results = append(run.Results, sarifResult{rule, severity.String(), sarifText{sarifPlain.Replace(message)}, []sarifLocation{at}, count})
	}
	for _, f := range r.Findings {
		add(f.Rule, f.Severity, fmt.Sprintf("%s (%s) Fix: %s", f.Message, f.where(), f.Fix), f.Frame, f.Count)
	}
	for _, q := range r.Requirements {
		if !q.Met {
			add("require", rules.Error, q.sentence(), 0, 1)
		}
	}
	if !r.Judged {
		run.Invocations[0].Notifications = []sarifResult{{Level: "warning", Message: sarifText{notJudged}}}
	} else if r.Rewritten > 0 {
		run.Invocations[0].Notifications = []sarifResult{{Level: "note", Message: sarifText{r.conclusion()}}}
	}
	page.JSON(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// locate places a frame, or with 0 the whole capture, in its file.
func (r *Report) locate(frame int) (at sarifLocation) {
	file := r.File
	if frame > r.Borrowed {
		frame -= r.Borrowed
	} else if frame > 0 {
		file = r.Lender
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
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
