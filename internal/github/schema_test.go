package github

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

func TestEveryQueryFitsGitHubsSchema(t *testing.T) {
	node, nodePath := testenv.Need(t, "node"), os.Getenv("NODE_PATH")
	folders := filepath.SplitList(nodePath)
	const schema = "@octokit/graphql-schema"
	at := slices.IndexFunc(folders, func(dir string) bool { return testenv.Exists(filepath.Join(dir, schema)) })
	if at < 0 {
		t.Skipf("needs the npm package %s on NODE_PATH", schema)
	}
	f := newFixture(t)
	f.Setenv("NODE_PATH", nodePath)
	validate := func(requests []testenv.GitHubRequest) string {
		input, err := json.Marshal(requests)
		f.Must(err)
		cmd := f.Command(".", node, "testdata/validate.js", filepath.Join(folders[at], schema))
		cmd.Stdin = strings.NewReader(string(input))
		faults, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, faults)
		}
		return string(faults)
	}
	if faults := validate(sendEveryQuery(f)); faults != "" {
		t.Error(faults)
	}
	if validate([]testenv.GitHubRequest{{Query: "{ viewer { noSuchField } }"}}) == "" {
		t.Error("a wrong query passed too")
	}
}

// sendEveryQuery covers first and later pages, and batches with and without each kind of field.
func sendEveryQuery(f *fixture) []testenv.GitHubRequest {
	for n := 1; n <= 60; n++ {
		f.origin.AddPR(testenv.PR{Number: n, Head: "fix", HeadRepo: "stranger/shop"})
	}
	f.git("config", "branch.linked."+LinkKey, "https://github.com/acme/shop/pull/1")
	_, err := Viewer(f.T.Context(), PublicHost)
	f.Must(err)
	_, err = Fetch(f.T.Context(), Ref{f.project().Base, 1})
	f.Must(err)
	f.wantPRs("fix")
	f.wantPRs("linked", 1)
	refreshed(f.T, OpenWork(f.repo))
	f.git("config", "remote.origin.gh-resolved", "base")
	refreshed(f.T, BranchPRs(f.repo))
	return f.hub.Requests()
}
