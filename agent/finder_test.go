package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestOneFinderFindsTranscriptsThatMovedAndNoOthers(t *testing.T) {
	dir := t.TempDir()
	stored := make([]string, 2*searchesPerListing)
	for i := range stored {
		stored[i] = UsualTranscript(dir, fmt.Sprint("/elsewhere/", i), fmt.Sprint("id", i))
		if err := os.MkdirAll(filepath.Dir(stored[i]), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(stored[i], nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var finder Finder
	for i, want := range stored {
		if got := finder.Find(dir, "/here", fmt.Sprint("id", i)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := finder.Find(dir, "/here", "unprompted"); got != "" {
			t.Errorf("found %q for a conversation with no prompt", got)
		}
	}
}
