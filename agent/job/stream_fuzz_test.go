package job

import (
	"reflect"
	"strings"
	"testing"

	"ccmux/internal/text"
)

func FuzzStreamReadsTheSameInAnyPieces(f *testing.F) {
	f.Add(`{"type":"assistant","message":{"content":[{"type":"tool_use","name":"Bash","input":{"command":"ls"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","content":"\u001b[2Jcart.go"}]}}
{"type":"result","subtype":"success","is_error":false,"result":"Done.","permission_denials":[{"tool_name":"Write","tool_input":{"file_path":"a"}}]}
`, uint16(40))
	f.Add("Invalid API key\r\n{\"type\":", uint16(3))
	f.Fuzz(func(t *testing.T, output string, cut uint16) {
		read := func(pieces ...string) (stream, string) {
			var log strings.Builder
			s := stream{log: &log}
			for _, piece := range pieces {
				_, _ = s.Write([]byte(piece))
			}
			s.flush()
			s.log = nil
			return s, log.String()
		}
		at := min(int(cut), len(output))
		whole, log := read(output)
		if pieced, again := read(output[:at], output[at:]); !reflect.DeepEqual(whole, pieced) || log != again {
			t.Fatalf("whole it is %+v, and in two pieces %+v", whole, pieced)
		}
		if log != text.Plain(log) {
			t.Fatalf("the log could move the cursor: %q", log)
		}
	})
}
