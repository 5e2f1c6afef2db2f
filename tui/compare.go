package tui

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcparley/mcparley/decode/rules"
	"github.com/mcparley/mcparley/internal/home"
	"github.com/mcparley/mcparley/internal/recordings"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/compare"
)

// compareView asks for another capture, and shows what changed from that to this one.
type compareView struct {
	differences
	asked   bool
	other   string
	failure error
	job     loader[string]
}

func newCompare(a *app) pane { return &compareView{differences: differences{app: a}} }

func (c *compareView) sync() {
	if !c.asked {
		c.asked = true
		c.ask(question{label: "compare with", example: "a capture or log; empty for the recording before this one", dropped: c.closeView,
			answered: func(path string) (err error) {
				if c.other = fromHome(strings.TrimSpace(path)); c.other == "" {
					c.other, err = recordingBefore(c.session)
				} else {
					_, err = os.Stat(c.other)
				}
				if err != nil {
					c.other = ""
				}
				return err
			}})
	}
	if ours, other := c.session, c.other; other != "" && !c.indexing() {
		c.job.load(c.app, other, func(ctx context.Context) result {
			comparison, err := compareWith(ctx, other, ours)
			return func() { c.comparison, c.failure = comparison, err }
		})
	}
}

// fromHome expands a leading ~/, since no shell has seen a path that is typed here.
func fromHome(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		if folder, err := os.UserHomeDir(); err == nil {
			return filepath.Join(folder, rest)
		}
	}
	return path
}

// recordingBefore finds the previous recording of the same server.
func recordingBefore(s *session.Session) (string, error) {
	all, _ := (&recordings.Folder{Path: home.Recordings()}).List()
	for _, r := range all {
		if r.Label == s.Header.Label && r.Started.Before(s.Header.Started) {
			return r.Path, nil
		}
	}
	return "", errors.New("this server has no earlier recording; name a file")
}

func compareWith(ctx context.Context, path string, ours *session.Session) (*compare.Comparison, error) {
	other, err := recordings.Open(path, ours.Catalog)
	if err != nil {
		return nil, err
	}
	defer other.Close()
	if err := other.Load(ctx); err != nil {
		return nil, err
	}
	return compare.Sessions(ctx, other, ours, compare.Options{})
}

func (c *compareView) content(width int) content {
	switch {
	case c.failure != nil:
		return page(c.bad.Hang(c.bullet(rules.Error), c.failure.Error(), width))
	case c.other == "":
		return c.advice(width, "Name another capture, to see what changed from it to this one: yesterday against today, or direct against through a gateway.")
	case c.comparison == nil:
		return c.advice(width, "Comparing…")
	}
	return c.differences.content(width)
}
