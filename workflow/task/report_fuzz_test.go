package task

import (
	"encoding/json"
	"testing"
)

// A report that could not be stored would leave the one before it standing.
func FuzzHostsReportCanBeStored(f *testing.F) {
	f.Add(`[{"id":"a1b2","agent":"claude","state":"waiting","done":false,"waitingFor":"permission","since":"2026-01-02T03:04:05.678Z","cwd":"/home/me/shop","prompt":"add a cart"}]`)
	f.Add("[]")
	f.Add("none")
	f.Add("Welcome to Ubuntu")
	f.Fuzz(func(t *testing.T, line string) {
		r := readReport(line)
		if r.Problem != "" && len(r.Agents) > 0 || r.Problem == "" && !json.Valid([]byte(line)) {
			t.Fatalf("got %+v", r)
		}
		var back report
		raw, err := json.Marshal(r)
		if err == nil {
			err = json.Unmarshal(raw, &back)
		}
		if err != nil || len(back.Agents) != len(r.Agents) {
			t.Fatalf("%+v came back as %+v: %v", r, back, err)
		}
	})
}
