package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcparley/mcparley/internal/output/report"
)

// checkFiles reports on FILE arguments. ServerFlag names a flag for servers that was given by mistake, or is "".
func (ch checker) checkFiles(
	ctx context.Context, files []string, serverFlag string, policy report.Policy, format report.Format,
) error {
	reports, err := ch.buildReports(ctx, filesIn(files), policy)
	firstFailed := err != nil && reports == nil && len(files) > 0
	switch {
	case firstFailed && isProgram(files[0]):
		return fmt.Errorf("%s is a program, not a capture; %s", files[0], spawnAdvice("mcparley check", files))
	case firstFailed && len(files) > 1:
		return fmt.Errorf("%w\nIf that is no capture but a server: %s", err, spawnAdvice("mcparley check", files))
	case serverFlag == "output":
		return errors.New("-o names the recording of a server; " +
			"the report goes to standard output, so redirect that with >")
	case serverFlag != "":
		return fmt.Errorf("--%s is for connecting to a server, and does nothing to a file", serverFlag)
	case err != nil:
		return err
	case len(files) > 1:
		return ch.printReports(reports, policy, format)
	}
	return ch.app.printReport(reports[0], format)
}

// buildReports returns the report on each FILE. It stops at the first that cannot be read.
func (ch checker) buildReports(ctx context.Context, files []string, policy report.Policy) ([]*report.Report, error) {
	var reports []*report.Report
	for _, file := range files {
		r, err := ch.app.buildReport(ctx, file, policy)
		if err != nil {
			return reports, err
		}
		reports = append(reports, r)
	}
	return reports, nil
}

// printReports prints the reports on several files as one, and returns its exit status.
func (ch checker) printReports(reports []*report.Report, policy report.Policy, format report.Format) error {
	return ch.printSetup(report.NewRecordings(reports, policy), report.RecordingsFormats[format.Name])
}
