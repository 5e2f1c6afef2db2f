package mock

import (
	"bufio"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/decode"
	"github.com/mcparley/mcparley/internal/rawjson"
)

// ServeStdio serves one client until its input ends or ctx does.
func (s *Server) ServeStdio(ctx context.Context, record Recorder, stdin io.Reader, stdout io.Writer) error {
	var writing sync.Mutex
	write := func(message rawjson.Value) {
		writing.Lock()
		defer writing.Unlock()
		frame := capture.Body(capture.Server, string(message))
		record(frame)
		_, _ = io.WriteString(stdout, frame.Wire()) // A client that has gone also ends its input.
	}
	lines, failed := make(chan string), make(chan error, 1)
	go func() {
		defer close(lines)
		for reader, err := bufio.NewReader(stdin), error(nil); err == nil; {
			var line string
			if line, err = reader.ReadString('\n'); line != "" {
				lines <- line
			}
			if err != nil && !errors.Is(err, io.EOF) {
				failed <- err
			}
		}
	}()

	p := s.newPeer(write)
	ctx, stop := context.WithCancel(ctx)
	var answering sync.WaitGroup
	defer answering.Wait()
	defer stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case err := <-failed:
			return err
		case line, more := <-lines:
			if !more {
				close(p.gone)
				answering.Wait()
				return nil
			}
			frame := capture.Line(capture.Client, line)
			record(frame)
			for _, m := range decode.Split(&frame) {
				answer := p.receive(ctx, m)
				answering.Go(func() { answer(write) })
			}
		}
	}
}
