package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// FindTranscript returns the file of a conversation, or "" when there is none,
// as before its first prompt. It looks first among those of cwd, which may be empty.
func FindTranscript(claudeDir, cwd, conversation string) string {
	return new(Finder).Find(claudeDir, cwd, conversation)
}

// UsualTranscript is where a conversation that began in cwd is stored.
func UsualTranscript(claudeDir, cwd, conversation string) string {
	return filepath.Join(claudeDir, "projects", ProjectFolder(cwd), conversation+".jsonl")
}

// Finder is FindTranscript for many conversations at one moment. Its zero value is ready, and safe to share.
type Finder struct {
	mu       sync.Mutex
	searches int
	folders  map[string][]string
	listings map[string]map[string]string
}

// searchesPerListing is about how many looks into every folder cost as much as listing them all.
const searchesPerListing = 4

// Find is FindTranscript.
func (f *Finder) Find(claudeDir, cwd, conversation string) string {
	if conversation == "" || strings.ContainsRune(conversation, '/') {
		return ""
	}
	if path := UsualTranscript(claudeDir, cwd, conversation); isThere(path) {
		return path
	}
	// A transcript moves when its conversation enters or leaves a worktree.
	f.mu.Lock()
	defer f.mu.Unlock()
	projects, file := filepath.Join(claudeDir, "projects"), conversation+".jsonl"
	if f.folders == nil {
		f.folders, f.listings = map[string][]string{}, map[string]map[string]string{}
	}
	if _, known := f.folders[projects]; !known {
		f.folders[projects] = namesIn(projects)
	}
	if f.searches++; f.searches > searchesPerListing {
		return f.listing(projects)[file]
	}
	for _, folder := range f.folders[projects] {
		if path := filepath.Join(projects, folder, file); isThere(path) {
			return path
		}
	}
	return ""
}

func (f *Finder) listing(projects string) map[string]string {
	if f.listings[projects] == nil {
		f.listings[projects] = map[string]string{}
		for _, folder := range slices.Backward(f.folders[projects]) {
			for _, name := range namesIn(filepath.Join(projects, folder)) {
				f.listings[projects][name] = filepath.Join(projects, folder, name)
			}
		}
	}
	return f.listings[projects]
}

func namesIn(dir string) []string {
	entries, _ := os.ReadDir(dir)
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

func isThere(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
