package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/decode/catalog"
	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/explain"
	"github.com/mcparley/mcparley/internal/text"
	"github.com/mcparley/mcparley/internal/words"
)

func explainCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "explain [RULE | EXTENSION]",
		Short:   "Explain a rule or an extension, or list them all",
		Example: "  mcparley explain ui-no-fallback\n  mcparley explain tasks",
		Args:    atMost(1),
		RunE: func(_ *cobra.Command, args []string) error {
			known, err := a.catalog()
			if err != nil {
				return err
			}
			var pages []explain.Page
			for _, rule := range rules.All() {
				pages = append(pages, explain.Rule(rule))
			}
			for _, extension := range known.All() {
				pages = append(pages, explain.Extension(extension))
			}
			if len(args) == 0 {
				return a.print(func(page *text.Page) { writeIndex(page, pages) })
			}
			var names []string
			for _, explanation := range pages {
				if explanation.Title == known.Expand(args[0]) {
					return a.print(func(page *text.Page) { writeExplanation(page, explanation) })
				}
				names = append(names, catalog.Short(explanation.Title))
			}
			return fmt.Errorf("there is no rule or known extension %q; the nearest is %s, and `mcparley explain` lists them all", args[0], words.Nearest(args[0], names))
		},
	}
}

func writeIndex(page *text.Page, explanations []explain.Page) {
	var rows [][]text.Span
	for _, explanation := range explanations {
		rows = append(rows, []text.Span{text.Plain(explanation.Title), text.In(page.Theme.Muted, explanation.Tag)})
	}
	page.Table(0, rows)
}

func writeExplanation(page *text.Page, explanation explain.Page) {
	page.Line(0, text.In(page.Theme.Title, explanation.Title), text.In(page.Theme.Muted, "  "+explanation.Tag))
	page.Line(0)
	page.Paragraph(0, text.Plain(explanation.Summary))
	for _, fact := range explanation.Facts {
		page.Line(0)
		page.Paragraph(0, text.In(page.Theme.Accent, fact.Label+": "), text.Plain(fact.Text))
	}
}
