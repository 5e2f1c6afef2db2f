package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/internal/output/console"
)

// RecordingsFormats is SetupFormats for the result of NewRecordings.
var RecordingsFormats = map[string]func(*console.Page, *Setup){
	"text":     writeRecordingsText,
	"json":     SetupFormats["json"],
	"junit":    writeRecordingsJUnit,
	"sarif":    writeSetupSARIF,
	"markdown": writeRecordingsMarkdown,
}

// NewRecordings sums up the reports on several files, as a Setup whose hosts are the recorded clients.
func NewRecordings(reports []*Report, policy Policy) *Setup {
	var servers []SetupServer
	for _, r := range reports {
		client := ""
		for _, c := range r.Connections {
			client = cmp.Or(c.Client.Name, client)
		}
		servers = append(servers, SetupServer{
			Name: cmp.Or(r.Label, filepath.Base(r.File)), Host: cmp.Or(client, "an unnamed client"),
			File: r.File, Tools: r.Examined.Tools, Report: r,
		})
		if !r.Passed && !r.Faulty && r.Unjudged == "" {
			servers[len(servers)-1].Failure = "a call of the probe failed for every client"
		}
	}
	return NewSetup(servers, nil, nil, policy)
}

func (s *Setup) examinedRecordings() string {
	tools := 0
	calls := 0
	for _, server := range s.Servers {
		tools += server.Report.Examined.Tools
		calls += server.Report.Examined.Calls
	}
	return fmt.Sprintf("Checked %s, with %s and %s.",
		words.Count(len(s.Servers), "file"), words.Count(tools, "tool"), words.Count(calls, "call"))
}

// writeRecordingsText prints each whole report, and then the table, so that the table stays on the screen.
func writeRecordingsText(page *console.Page, s *Setup) {
	for _, server := range s.Servers {
		writeText(page, server.Report)
		page.Line(0)
		page.Line(0)
	}
	writeServerTable(page, s.Servers)
	page.Line(0)
	page.Paragraph(0, console.Plain(s.examinedRecordings()))
	page.Paragraph(0, console.In(page.Theme.Title, s.conclusion()))
}

func writeRecordingsMarkdown(page *console.Page, s *Setup) {
	var d markdownDocument
	d.paragraph("# MCP check of %s", words.Count(len(s.Servers), "file"))
	d.paragraph("**%s**", s.conclusion())
	d.paragraph("%s", s.examinedRecordings())
	d.serverTable(s.Servers)
	page.Document(strings.TrimPrefix(d.String(), "\n"))
	for _, server := range s.Servers {
		page.Document("\n")
		WriteMarkdown(page, server.Report)
	}
}

// writeRecordingsJUnit makes a test of each file.
func writeRecordingsJUnit(page *console.Page, s *Setup) {
	suite := junitSuite{Name: "mcparley recordings", Output: s.examinedRecordings() + " " + s.conclusion()}
	for _, server := range s.Servers {
		suite.add(server.junitCase())
	}
	document, _ := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ")
	page.Document(xml.Header + string(document) + "\n")
}
