package session

import (
	"fmt"
	"iter"
	"strings"

	"github.com/mcparley/mcparley/capture/importer"
)

// convertedLog is the log behind an input whose capture is a temporary copy. Only the loader uses it.
type convertedLog struct {
	name       string
	conversion *importer.Conversion
	status     importer.Status // as it was before the latest frames were read
	keptFrames int             // by the latest revision
	revised    bool            // since the last call of TakeRevision
}

func (s *Session) logs() iter.Seq[*convertedLog] {
	return func(yield func(*convertedLog) bool) {
		for _, in := range s.source.inputs {
			if in.log != nil && !yield(in.log) {
				return
			}
		}
	}
}

// logsStatus sums up the conversions of a session. Without any, it has caught up.
type logsStatus struct {
	progress float64
	caughtUp bool
	err      error
}

// noteLogs lets the conversions replace frames, which starts the index again, and asks how far they are.
func (ld loader) noteLogs() logsStatus {
	s := ld.session
	all := logsStatus{progress: 1, caughtUp: true}
	for log := range s.logs() {
		log.conversion.Revise(func(keptFrames int) {
			if !log.revised || keptFrames < log.keptFrames {
				log.keptFrames = keptFrames
			}
			log.revised = true
			ld.reset()
		})
		log.status = log.conversion.Status()
		all.progress = min(all.progress, log.status.Progress)
		all.caughtUp = all.caughtUp && log.status.CaughtUp
		if log.status.Err != nil {
			all.err = fmt.Errorf("%s: %w", log.name, log.status.Err)
		}
		if log.status.Transport != "" && s.state.Transport == "unknown" && !s.IsMerged() {
			s.state.Transport = log.status.Transport
		}
	}
	return all
}

// withLogsUnjudged returns a summary that also says why a log proves nothing, where its conversion knows better.
func (s *Session) withLogsUnjudged(summary *Summary) *Summary {
	amended := *summary
	for log := range s.logs() {
		if log.status.Err != nil {
			amended.Unjudged = log.name + " was not read to its end"
		} else if log.status.Unjudged != nil {
			amended.Unjudged = strings.TrimSuffix(log.name+": "+log.status.Unjudged.Error(), ".")
		}
	}
	if amended.Unjudged == summary.Unjudged {
		return summary
	}
	return &amended
}

// Ended reports whether the session has read a log that cannot grow, such as a pipe that was closed.
// It is for the function that Watch calls.
func (s *Session) Ended() bool {
	log := s.source.inputs[0].log
	return log != nil && log.status.Ended && s.State().Progress == 1
}

// TakeRevision reports whether later lines of the session's log have changed frames since the last call,
// and how many frames before those have stayed. It is for the function that Watch calls.
func (s *Session) TakeRevision() (keptFrames int, revised bool) {
	log := s.source.inputs[0].log
	if log == nil || !log.revised {
		return 0, false
	}
	log.revised = false
	return log.keptFrames, true
}
