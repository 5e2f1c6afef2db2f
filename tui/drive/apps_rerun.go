package drive

import (
	"errors"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session"
	"github.com/mcparley/mcparley/session/play/rerun"
	"github.com/mcparley/mcparley/tui/job"
	"github.com/mcparley/mcparley/tui/pane"
)

// rerun runs a recorded call's view. That makes a new capture, which opens in an inspector of its own.
func (a *appStarter) rerun(row session.Row, headless bool) {
	if a.env.Rerunner == nil {
		a.env.Host.Flash("To run this view, use mcparley app TOOL --from FILE.")
		return
	}
	source := a.env.State.Session()
	a.env.Host.Background(func() job.Apply {
		plan, err := rerun.New(source, row.Index)
		return func() {
			if err != nil {
				a.env.Host.Notify(a.cannotRun(err))
			} else {
				a.confirmOrigins(plan.Origins, func() { a.runPlan(plan, headless) })
			}
		}
	})
}

func (a *appStarter) confirmOrigins(origins []string, run func()) {
	if origins == nil {
		run()
		return
	}
	host := a.env.Host
	dismiss := func() { host.Notify(pane.Notice{}) }
	host.Notify(pane.Notice{
		Text: "The recorded view may contact " + words.Count(len(origins), "origin") + ": " + strings.Join(origins, ", "),
	})
	host.Ask(pane.Question{
		Label: "run it", Text: "no", Choices: []string{"no", "yes"}, OnlyChoices: true, OnCancel: dismiss,
		OnAnswer: func(answer string) error {
			dismiss()
			if answer == "yes" {
				run()
			}
			return nil
		},
	})
}

func (a *appStarter) runPlan(plan *rerun.Plan, headless bool) {
	ctx, began := a.begin()
	if !began {
		return
	}
	a.env.Host.Background(func() job.Apply {
		run, err := a.env.Rerunner(ctx, plan)
		if err != nil {
			return func() { a.fail(err) }
		}
		outcome := startView(ctx, run.Views, run.Call, headless)
		return func() { a.inspect(run, outcome) }
	})
}

func (a *appStarter) inspect(run pane.Rerun, outcome viewOutcome) {
	if outcome.err == nil && outcome.address != "" && a.env.Host.OpenURL(outcome.address) != nil {
		outcome.err = errors.New("no browser opened; press H to run the view headless")
	}
	if outcome.err != nil {
		a.finish(run, outcome, outcome.err)
		return
	}
	a.env.Host.Exec(run.Inspector, func(err error) { a.finish(run, outcome, err) })
}

func (a *appStarter) finish(run pane.Rerun, outcome viewOutcome, failure error) {
	a.env.Host.Background(func() job.Apply {
		if err := errors.Join(failure, run.Close()); err != nil {
			return func() { a.fail(err) }
		}
		return func() {
			a.end(pane.Notice{Text: "The run is recorded in " + run.Recording + "." + sandboxNote(outcome.run)})
		}
	})
}
