package testenv

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/google/uuid"
)

// FlowGraph stores a flow graph in which every tenth node has a sibling that is merged back.
func (w *World) FlowGraph(repo string, size int) {
	head := w.Git(repo, "rev-parse", "HEAD")
	var nodes []string
	for i := 1; i <= size; i++ {
		parents, sealed := strconv.Quote(fmt.Sprint("n", i-1)), `"sealed":"2026-01-02T00:00:00Z",`
		switch {
		case i == 1:
			parents = ""
		case i == size:
			sealed = ""
		case i%10 == 3:
			parents = strconv.Quote(fmt.Sprint("n", i-2))
		case i%10 == 4:
			parents += "," + strconv.Quote(fmt.Sprint("n", i-2))
		}
		nodes = append(nodes, fmt.Sprintf(`{"id":"n%d","parents":[%s],"title":"feat: round %[1]d",%[3]s"path":".","branch":"main","base":%[4]q,"commit":%[4]q,"size":{"files":2,"added":12,"deleted":3},"began":"2026-01-01T00:00:00Z","agent":"claude","conversation":%[5]q,"job":{"outcome":["An agent wrote the commit's message."]}}`,
			i, parents, sealed, head, uuid.NewString()))
	}
	w.Write(repo+"/.git/ccmux/flow/graph.json", `{"version":1,"data":{"nodes":[`+strings.Join(nodes, ",")+`]}}`)
}
