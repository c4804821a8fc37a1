package flow

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"slices"
)

// latestBytes holds more nodes than a screen has lines.
const latestBytes = 32 << 10

// Latest reads only the end of a large graph, for a first paint that must not wait
// for the rest. It is for showing, not for looking nodes up. It declines a small
// graph, and one whose end lacks the caller's own leaf.
func (f Flow) Latest() (g Graph, ok bool) {
	file, err := os.Open(f.file().Path)
	if err != nil {
		return Graph{}, false
	}
	defer file.Close()
	if _, err := file.Seek(-latestBytes, io.SeekEnd); err != nil {
		return Graph{}, false
	}
	tail, _ := io.ReadAll(file)
	// Only a node can begin like this, since quotes in a string are escaped.
	start := bytes.Index(tail, []byte(`{"id":"`))
	if start < 0 || json.NewDecoder(bytes.NewReader(slices.Concat([]byte("["), tail[start:]))).Decode(&g.Nodes) != nil || slices.Contains(g.Nodes, nil) {
		return Graph{}, false
	}
	f.resolvePaths(g)
	return g, g.leafIn(f.Here.Path) != nil
}
