package session

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestPiecesAreShortWholeAndLoseNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"\n", "a", "é", "😄", strings.Repeat("word ", 50), strings.Repeat("語", 300)}
	for range 200 {
		var prompt strings.Builder
		for range 1 + random.IntN(20) {
			prompt.WriteString(parts[random.IntN(len(parts))])
		}
		cut := pieces(prompt.String())
		if strings.Join(cut, "") != prompt.String() {
			t.Fatalf("%q became %q", prompt.String(), cut)
		}
		for _, piece := range cut {
			if piece == "" || len(piece) > pieceBytes || strings.Count(piece, "\n") > pieceLines || !utf8.ValidString(piece) {
				t.Fatalf("%q has the piece %q", prompt.String(), piece)
			}
		}
	}
}
