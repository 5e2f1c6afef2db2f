package dialogs

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/files"
	"github.com/mcparley/mcparley/internal/lib/program"
	"github.com/mcparley/mcparley/tui/internal/form"
)

// openEditor gives the terminal to the user's editor. No shell is involved, and a peer's text is only in the file.
func (d *formDialog) openEditor() {
	fail := func(err error) { d.host.Flash("Could not edit: " + err.Error() + ". Set EDITOR.") }
	command, err := editorCommand()
	if err != nil {
		fail(err)
		return
	}
	file, err := os.CreateTemp("", "mcparley-*.json")
	if err != nil {
		fail(err)
		return
	}
	_, err = file.WriteString(d.form.Text() + "\n")
	if err = errors.Join(err, file.Close()); err != nil {
		fail(errors.Join(err, os.Remove(file.Name())))
		return
	}
	command = append(command, file.Name())
	d.host.Exec(program.Command(command[0], command[1:]...), func(editorErr error) {
		defer os.Remove(file.Name())
		text, err := files.Read(file.Name())
		if err = cmp.Or(editorErr, err); err != nil {
			fail(err)
			return
		}
		wasRaw := d.form.IsRaw()
		d.load(form.Raw(d.spec.Schema, text))
		if !wasRaw {
			d.toggleRaw()
		}
	})
}

// editorCommand returns a program and its first arguments, as in "code --wait".
func editorCommand() ([]string, error) {
	fallback := "vi"
	if runtime.GOOS == "windows" {
		fallback = "notepad"
	}
	chosen := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), fallback)
	if _, err := exec.LookPath(chosen); err == nil { // A path with spaces needs no quotes if it has no arguments.
		return []string{chosen}, nil
	}
	return program.Split(chosen)
}
