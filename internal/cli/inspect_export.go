package cli

import (
	"context"
	"fmt"

	"github.com/mcparley/mcparley/capture/redact"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/internal/ops"
	"github.com/mcparley/mcparley/internal/output/export"
	"github.com/mcparley/mcparley/tui"
)

// exportFromInspector exports with the default flags.
func exportFromInspector(ctx context.Context, chosen tui.Export) (string, error) {
	format, err := formatFor(chosen.Path, func(string) {}) // The summary names the format.
	if err != nil {
		return "", fmt.Errorf("cannot export to %s: end the name in %s", chosen.Path, endingChoices())
	}
	options := export.Options{
		Filter: chosen.Filter, Rows: chosen.Rows, Rules: redact.Rules{Guess: true},
		Pictures: true, Followed: true, Version: version(),
	}
	done, err := ops.Export(ctx, chosen.Session, options, ops.Destination{Path: chosen.Path, Format: format})
	if err != nil {
		return "", err
	}
	summary := fmt.Sprintf("Exported %s to %s (%s); masked %s",
		words.Count(done.Frames, "frame"), done.Path, format.Name, words.Count(done.Masks, "value"))
	if done.Pictures > 0 {
		return summary + "; " + pictureWarning(done.Pictures), nil
	}
	return summary + ".", nil
}
