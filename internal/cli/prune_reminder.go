package cli

import (
	"fmt"
	"time"

	"github.com/mcparley/mcparley/internal/lib/home"
	"github.com/mcparley/mcparley/internal/lib/words"
	"github.com/mcparley/mcparley/session/recordings"
)

// Past either of these, a command that adds a recording suggests prune.
const (
	maxQuietSize  = 500e6
	maxQuietCount = 1000
)

// reminderTimeout lets a proxy exit though the disk is slow, or its host has stopped reading standard error.
const reminderTimeout = time.Second

// remindOfPrune suggests prune if there are many recordings. It runs after the command, where it can neither
// delay a message nor write over the inspector.
func remindOfPrune() {
	done := make(chan struct{})
	go func() {
		defer close(done)
		usage := recordings.UsageOf(home.Recordings())
		if usage.Size > maxQuietSize || usage.Count > maxQuietCount {
			count := words.Count(usage.Count, "recording")
			say(fmt.Sprintf("%s holds %s (%s); to delete old ones, run `mcparley prune --older-than %s`",
				home.Recordings(), count, words.Size(int(usage.Size)), ageToPrune(usage)))
		}
	}()
	select {
	case <-done:
	case <-time.After(reminderTimeout):
	}
}

// ageToPrune suggests an age at which prune finds something.
func ageToPrune(usage recordings.Usage) string {
	for _, days := range []int{30, 7, 1} {
		if usage.Oldest.Before(time.Now().AddDate(0, 0, -days)) {
			return fmt.Sprint(days, "d")
		}
	}
	return "1h"
}
