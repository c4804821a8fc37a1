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
	for len(typed) > 0 {
		key, size := utf8.DecodeRune(typed)
		if k.afterEscape && isWholeKey(key, typed[size:]) {
			fmt.Fprintf(&k.respelt, "\x1b[%du", key)
			k.afterEscape = false
		} else {
			k.respelt.Write(typed[:size])
			k.afterEscape = key == escape
		}
		typed = typed[size:]
	}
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
