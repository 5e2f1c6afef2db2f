// Package idlefps slows Bubble Tea's frame ticker while the screen does not change.
// That ticker is nearly all that an idle program costs.
//
// Version 1 fixes the rate at the start, and a lower one would delay every key.
// So this reaches the ticker by reflection, and a test holds that to the version in go.mod.
package idlefps

import (
	"context"
	"reflect"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

const (
	activeInterval = time.Second / 240      // between frames
	idleInterval   = time.Second            // never stopped, so that a frame which was missed is only late
	idleTimeout    = 100 * time.Millisecond // after the screen last changed
)

// NewProgram is tea.NewProgram for a model that may stand still for hours. End ctx once it has run.
func NewProgram(ctx context.Context, model tea.Model, options ...tea.ProgramOption) *tea.Program {
	d := &pacedModel{Model: model, ctx: ctx, changed: make(chan struct{}, 1)}
	d.program = tea.NewProgram(d, options...)
	return d.program
}

type pacedModel struct {
	tea.Model
	ctx     context.Context
	program *tea.Program
	screen  string
	changed chan struct{}
}

// Init is called once the renderer has started.
func (d *pacedModel) Init() tea.Cmd {
	go d.pace(tickerOf(d.program))
	return d.Model.Init()
}

func tickerOf(program *tea.Program) *time.Ticker {
	renderer := reflect.ValueOf(program).Elem().FieldByName("renderer").Elem().Elem()
	return (*time.Ticker)(renderer.FieldByName("ticker").UnsafePointer())
}

func (d *pacedModel) Update(message tea.Msg) (_ tea.Model, command tea.Cmd) {
	d.Model, command = d.Model.Update(message)
	return d, command
}

func (d *pacedModel) View() string {
	if screen := d.Model.View(); screen != d.screen {
		d.screen = screen
		select {
		case d.changed <- struct{}{}:
		default:
		}
	}
	return d.screen
}

func (d *pacedModel) pace(ticker *time.Ticker) {
	var still <-chan time.Time // nil while idleInterval
	for {
		select {
		case <-d.ctx.Done():
			return
		case <-d.changed:
			if still == nil { // Each reset puts the next frame off.
				ticker.Reset(activeInterval)
			}
			still = time.After(idleTimeout)
		case <-still:
			ticker.Reset(idleInterval)
			still = nil
		}
	}
}
