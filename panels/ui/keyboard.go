package ui

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/gdamore/tcell/v2"
)

const escape = '\x1b'

// keyboard respells the key after an Esc in the CSI u form. Given the plain bytes, tcell
// loses an Enter, a second Esc or an N there, and after X, ], ^ or _ swallows all that follows.
type keyboard struct {
	tcell.Tty
	afterEscape bool
	respelt     bytes.Buffer
}

func (k *keyboard) Read(p []byte) (int, error) {
	if k.respelt.Len() == 0 {
		n, err := k.Tty.Read(p)
		if n == 0 {
			return 0, err
		}
		k.respell(p[:n])
	}
	return k.respelt.Read(p)
}

// respell leaves the Esc itself, so tcell still decides by its timer whether the two were one press with Alt.
func (k *keyboard) respell(typed []byte) {
	if len(typed) > 1 && typed[0] == escape {
		k.afterEscape = false // this is a press with Alt, and the Esc before it may be long past
	}
	for len(typed) > 0 {
		key, size := utf8.DecodeRune(typed)
		switch answer := answerLength(typed); {
		case answer > 0:
			size = answer // it is dropped
		case k.afterEscape && isWholeKey(key, typed[size:]), key == escape && isPasteMark(typed[size:]):
			fmt.Fprintf(&k.respelt, "\x1b[%du", key)
			k.afterEscape = false
		default:
			k.respelt.Write(typed[:size])
			k.afterEscape = key == escape
		}
		typed = typed[size:]
	}
}

// answerLength measures a terminal's answer to a question that another program asked, which must not pass for keys.
func answerLength(typed []byte) int {
	if !bytes.HasPrefix(typed, []byte("\x1b]")) {
		return 0
	}
	switch end := 2 + bytes.IndexAny(typed[2:], "\a\x1b"); {
	case end < 2:
	case typed[end] == '\a':
		return end + 1
	case bytes.HasPrefix(typed[end:], []byte("\x1b\\")):
		return end + 2
	}
	return 0
}

// isPasteMark finds the start or the end of a paste. Behind an Esc, tcell takes either for a key with Alt.
func isPasteMark(typed []byte) bool {
	return bytes.HasPrefix(typed, []byte("\x1b[200~")) || bytes.HasPrefix(typed, []byte("\x1b[201~"))
}

// isWholeKey rules out part of a sequence or of a character, and the Ctrl keys, which tcell reads well.
func isWholeKey(key rune, rest []byte) bool {
	switch key {
	case '[', 'O', utf8.RuneError:
		return false
	case escape:
		return len(rest) == 0 || rest[0] != '[' && rest[0] != 'O'
	}
	return key >= ' ' || key == '\r' || key == '\t'
}
