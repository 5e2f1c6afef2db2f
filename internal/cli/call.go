package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/internal/ops"
	"github.com/mcparley/mcparley/session/live/client"
)

// callFlags are the flags of the call command.
type callFlags struct {
	clientFlags
	answers  answerFlags
	method   string
	save     string
	format   *choice
	logLevel *choice
}

func callCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "call TOOL [key=text | key:=json]... TARGET",
		Short: "Make one call, from a script",
		Long: "Call a tool, answer the server's questions from flags, wait for the task if there is one, " +
			"and print the result. Progress goes to standard error.\n" +
			"The exit status is 0 for a result, 1 if the server says that the call failed, " +
			"and 2 if the call could not be made or finished.\n" + targetHelp,
		Example: `  mcparley call forecast city=Lisbon days:=3 -- node server.js
  mcparley call --with tasks --field name=Ada report https://example.com/mcp
  mcparley call --method resources/read uri=file:///a.png --save . -- ./server`,
	}
	var f callFlags
	f.register(cmd.Flags())
	a.addHostFlag(cmd)
	f.answers.register(cmd)
	f.format = addChoice(cmd, "format", "how to print the result", "text", "json")
	cmd.Flags().StringVar(&f.method, "method", mcp.CallTool,
		"the `NAME` of the method; for a method other than tools/call, give its parameters and no TOOL")
	cmd.Flags().StringVar(&f.save, "save", "", "write images and other binary content into `DIR`")
	f.logLevel = addOptionalChoice(cmd, "log-level", "print the server's log messages of this `LEVEL` and above",
		client.LogLevels()...)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		target, args, err := f.target(cmd, args)
		if err != nil {
			return err
		}
		request, err := f.request(args)
		if err != nil {
			return err
		}
		answers, err := f.answers.parse(cmd.Flags())
		if err != nil {
			return err
		}
		config, err := f.connectConfig(a, target, say)
		if err != nil {
			return err
		}
		options := ops.CallOptions{Request: request, Answers: answers, LogLevel: f.logLevel.value, OnEnd: f.print}
		options.OnOutput = printOutput
		return ops.Call(cmd.Context(), config, options)
	}
	return cmd
}

func (f *callFlags) request(args []string) (request client.Request, err error) {
	request = client.Request{Method: f.method, TaskLimit: f.timeout, OnUpdate: printUpdate}
	var tool string
	if f.method == mcp.CallTool {
		if len(args) == 0 || strings.Contains(args[0], "=") {
			return request, errors.New("name the tool before its arguments; " +
				"`mcparley call --method tools/list TARGET` lists the tools")
		}
		tool = args[0]
		args = args[1:]
	}
	pairs, err := parsePairs(args)
	request.Params = pairs.Value()
	if f.method == mcp.CallTool {
		request.Params = rawjson.Object{}.With("name", rawjson.Quote(tool)).With("arguments", pairs.Value()).Value()
	}
	return request, err
}

// parsePairs reads key=text and key:=json.
func parsePairs(args []string) (pairs rawjson.Object, err error) {
	for _, argument := range args {
		key, text, found := strings.Cut(argument, "=")
		key, isJSON := strings.CutSuffix(key, ":")
		if !found || key == "" {
			return nil, fmt.Errorf("%q is neither key=text nor key:=json", words.Clip(argument, 60))
		}
		if pairs.Get(key).Exists() {
			return nil, fmt.Errorf(`%s is given twice; for a list, write %[1]s:='["a","b"]'`, key)
		}
		value := rawjson.Quote(text)
		if isJSON {
			if value, err = rawjson.Parse(text); err != nil {
				return nil, fmt.Errorf("the value of %s is %w; "+
					"quote it for the shell, or write %[1]s=TEXT for a string", key, err)
			}
		}
		pairs = pairs.With(key, value)
	}
	return pairs, nil
}
