package tui

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/mcparley/mcparley/tui/internal/form"
)

// openEditor hands the terminal to the user's editor. No shell is involved, and a peer's text is only ever in the file.
func (v *formView) openEditor() {
	fail := func(err error) { v.flash = "Could not edit: " + err.Error() + ". Set EDITOR." }
	file, err := os.CreateTemp("", "mcparley-*.json")
	if err != nil {
		fail(err)
		return
	}
	_, err = file.WriteString(v.form.Text() + "\n")
	if err = errors.Join(err, file.Close()); err != nil {
		fail(errors.Join(err, os.Remove(file.Name())))
		return
	}
	words := editor()
	v.commands = append(v.commands, tea.ExecProcess(exec.Command(words[0], append(words[1:], file.Name())...), func(ran error) tea.Msg {
		defer os.Remove(file.Name())
		text, err := os.ReadFile(file.Name())
		return followUp(func() {
			v.commands = append(v.commands, tea.EnableMouseCellMotion) // Bubble Tea restores all but this.
			if err = cmp.Or(ran, err); err != nil {
				fail(err)
				return
			}
			wasRaw := v.form.IsRaw()
			v.load(form.Raw(v.schema, string(text)))
			if !wasRaw {
				v.toggleRaw()
			}
		})
	}))
}

// editor returns a program and its first arguments, as in "code --wait".
func editor() []string {
	chosen := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")))
	switch _, err := exec.LookPath(chosen); {
	case err == nil:
		return []string{chosen}
	case chosen != "":
		return strings.Fields(chosen)
	case runtime.GOOS == "windows":
		return []string{"notepad"}
	}
	return []string{"vi"}
}
