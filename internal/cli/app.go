package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcparley/mcparley/decode/hosts"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/ops"
	"github.com/mcparley/mcparley/internal/output/report"
	"github.com/mcparley/mcparley/session/live/apps"
	"github.com/mcparley/mcparley/session/live/transport"
	"github.com/mcparley/mcparley/session/play/actas"
	"github.com/mcparley/mcparley/session/play/rerun"
)

// appFlags are the flags of the app command.
type appFlags struct {
	clientFlags
	serverFlags *pflag.FlagSet
	reporting   *reportFlags
	policy      report.Policy
	headless    bool
	screenshot  string
	from        string
	yes         bool
	viewTheme   *choice
	displayMode *choice
	width       int
}

func appCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "app TOOL [key=text | key:=json]... [TARGET]",
		Short: "Run a tool's view (an MCP App), and show why it is blank",
		Long: "Call a tool, run its view in your browser, and open the inspector on the MCP messages and the view's.\n" +
			"With --headless, the view runs in a hidden Chrome, Chromium or Edge (" + apps.BrowserVariable +
			" can name one). The report and the exit status are then those of check.\n" +
			"With --host, the view gets that host's sandbox, capabilities and size, as far as they are known.\n" +
			"With --from, the view gets the HTML, input and results in a capture, and no server is started. " +
			"Arguments then choose among the tool's recorded calls.\n" + targetHelp,
		Example: `  mcparley app chart city=Lisbon -- node server.js
  mcparley app chart --headless --screenshot chart.png -- node server.js
  mcparley app chart --from bug-report.jsonl`,
	}
	f := appFlags{serverFlags: pflag.NewFlagSet("", pflag.ContinueOnError)}
	f.register(f.serverFlags)
	flags := cmd.Flags()
	flags.AddFlagSet(f.serverFlags)
	f.reporting = addReportFlags(cmd)
	flags.BoolVar(&f.headless, "headless", false, "run the view in a hidden browser, and print a report")
	flags.StringVar(&f.screenshot, "screenshot", "", "with --headless, save a PNG picture of the view as `FILE`")
	flags.StringVar(&f.from, "from", "", "take the view and the results from the capture `FILE`")
	flags.BoolVarP(&f.yes, "yes", "y", false, "with --from, let the view contact its declared origins without asking")
	flags.IntVar(&f.width, "width", 0, "the width of an inline view, in `PIXELS` (default 760, or that of --host)")
	f.viewTheme = addOptionalChoice(cmd, "view-theme", "the theme that the view is given",
		string(apps.Light), string(apps.Dark))
	f.displayMode = addChoice(cmd, "display-mode", "how the view is shown",
		string(apps.Inline), string(apps.Fullscreen), string(apps.PictureInPicture))
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return f.run(a, cmd, args) }
	return cmd
}

func (f *appFlags) run(a *app, cmd *cobra.Command, args []string) error {
	target, args, err := f.target(cmd, args)
	recorded := cmd.Flags().Changed("from")
	switch {
	case recorded && !errors.Is(err, errNoTarget):
		return errors.New("give a capture with --from, or a server, but not both")
	case errors.Is(err, errNoTarget) && !recorded:
		return fmt.Errorf("%w; or give a capture with --from FILE", err)
	case err != nil && !recorded:
		return err
	}
	call, err := parseAppCall(args)
	if err := cmp.Or(err, f.checkFlags(cmd.Flags()), f.display().Check()); err != nil {
		return err
	}
	if f.policy, err = f.reporting.policy(a); err != nil { // This also reads --host.
		return err
	}
	if recorded {
		return f.runRecorded(cmd.Context(), a, call)
	}
	return f.runApp(cmd.Context(), a, target, func(config ops.ConnectConfig) ops.App { return ops.NewApp(config, call) })
}

func parseAppCall(args []string) (apps.Call, error) {
	if len(args) == 0 || strings.Contains(args[0], "=") {
		return apps.Call{}, errors.New("name the tool before its arguments; " +
			"`mcparley call --with ui --method tools/list TARGET` lists the tools")
	}
	arguments, err := parsePairs(args[1:])
	return apps.Call{Tool: args[0], Arguments: arguments.Value()}, err
}

// checkFlags refuses a flag that would do nothing.
func (f *appFlags) checkFlags(flags *pflag.FlagSet) error {
	if f.extensions.without != nil {
		return errors.New("--without does nothing here: app advertises ui, and only what --with adds")
	}
	if f.headless {
		return nil
	}
	for _, name := range []string{"screenshot", "format", "fail-on", "ignore", "require", "notes"} {
		if flags.Changed(name) {
			return fmt.Errorf("--%s needs --headless", name)
		}
	}
	if needTerminal() != nil {
		return errors.New("the inspector needs a terminal; without one, add --headless")
	}
	return nil
}

func (f *appFlags) display() apps.Display {
	return apps.Display{Theme: apps.Theme(f.viewTheme.value), Width: f.width, Mode: apps.Mode(f.displayMode.value)}
}

func (f *appFlags) runRecorded(ctx context.Context, a *app, call apps.Call) error {
	if name := firstGiven(f.serverFlags, "output", "redact"); name != "" {
		return fmt.Errorf("--%s is for connecting to a server, and does nothing with --from", name)
	}
	source, err := a.load(ctx, fileIn([]string{f.from}))
	if err != nil {
		return err
	}
	defer source.Close()
	row, err := rerun.FindCall(source, call.Tool, call.Arguments)
	if err != nil {
		return err
	}
	plan, err := rerun.New(source, row)
	if err != nil {
		return err
	}
	origins := plan.Origins
	if named := source.Catalog.Hosts().Named(); named != nil {
		origins = append(origins, apps.Undeclared(actas.Client(named[0]).View)...)
	}
	if origins != nil && !f.yes {
		question := "The recorded view may contact " + strings.Join(origins, ", ") + "."
		agreed, err := confirm(ctx, question+" Run it?")
		if err != nil {
			return fmt.Errorf("%s\n%w", question, err)
		}
		if !agreed {
			return errors.New("the view was not run")
		}
	}
	return f.runApp(ctx, a, transport.Target{Hints: advice}, func(config ops.ConnectConfig) ops.App {
		return ops.NewRecordedApp(config, plan)
	})
}

func (f *appFlags) runApp(
	ctx context.Context, a *app, target transport.Target, newApp func(ops.ConnectConfig) ops.App,
) error {
	notify := say
	notices := newNotices()
	if !f.headless {
		notify = notices.tell
	}
	config, err := f.connectConfig(a, target, notify)
	if err != nil {
		return err
	}
	if named := config.Catalog.Hosts().Named(); named != nil && named[0].View == nil {
		notify(whyNoView(named[0]))
	}
	app := newApp(config)
	app.Display = f.display()
	if f.headless {
		return f.runHeadless(ctx, a, app)
	}
	return a.inspectApp(ctx, app, notices)
}

// whyNoView is for a host whose profile says nothing of views.
func whyNoView(host *hosts.Profile) string {
	if host.Client != nil && !host.Client.Extension(mcp.UI).Exists() {
		return host.Name() + " does not advertise ui, so it shows no view; mcparley adds ui, and uses its own sandbox"
	}
	return "what " + host.Name() + " offers a view is not known, so mcparley uses its own sandbox"
}

func (f *appFlags) runHeadless(ctx context.Context, a *app, app ops.App) error {
	result, failure := ops.CheckApp(ctx, app, f.policy)
	if result.Run.Unsandboxed {
		say(apps.UnsandboxedNote)
	}
	if failure == nil {
		failure = f.saveScreenshot(result.Run)
	}
	return a.printServerReport(result.Report, failure, f.reporting.format())
}

func (f *appFlags) saveScreenshot(run apps.Run) error {
	if f.screenshot == "" {
		return nil
	}
	if run.Picture == nil {
		say("there is no picture for " + f.screenshot + ", because the view did not run to its end")
		return nil
	}
	if err := os.WriteFile(f.screenshot, run.Picture.PNG, 0o600); err != nil {
		return fmt.Errorf("cannot save the picture: %w", err)
	}
	return nil
}
