package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// document is a JSON file that is edited by splicing bytes, so that whatever
// is not touched keeps its order, spacing and spelling.
type document struct {
	content []byte
	// plain is content with blanks in place of a byte order mark and comments.
	plain    []byte
	comments bool
	top      span
}

// span is a value's place in a document. lead is where its key begins, if it has one.
type span struct {
	key              string
	lead, start, end int
}

func parseDocument(content []byte, comments bool) (*document, error) {
	d := &document{content: content, comments: comments}
	d.scan()
	return d, json.Unmarshal(d.plain, new(json.RawMessage))
}

func (d *document) scan() {
	d.plain = slices.Clone(d.content)
	if bytes.HasPrefix(d.plain, []byte("\ufeff")) {
		copy(d.plain, "   ")
	}
	if d.comments {
		blankComments(d.plain)
	}
	start := d.skip(0, jsonSpace)
	d.top = span{lead: start, start: start, end: len(bytes.TrimRight(d.plain, jsonSpace))}
}

const jsonSpace = " \t\r\n"

func (d *document) skip(from int, set string) int {
	return len(d.plain) - len(bytes.TrimLeft(d.plain[from:], set))
}

func blankComments(content []byte) {
	for i, inString := 0, false; i < len(content); i++ {
		length := 0
		switch rest := content[i:]; {
		case inString && rest[0] == '\\':
			i++
		case rest[0] == '"':
			inString = !inString
		case inString:
		case bytes.HasPrefix(rest, []byte("//")):
			if length = bytes.IndexAny(rest, "\r\n"); length < 0 {
				length = len(rest)
			}
		case bytes.HasPrefix(rest, []byte("/*")) && bytes.Contains(rest[2:], []byte("*/")):
			length = bytes.Index(rest[2:], []byte("*/")) + 4
		}
		copy(content[i:], strings.Repeat("\t", length))
	}
}

func (d *document) raw(s span) []byte    { return d.plain[s.start:s.end] }
func (d *document) isObject(s span) bool { return d.plain[s.start] == '{' }
func (d *document) isList(s span) bool   { return d.plain[s.start] == '[' }

// commented reports whether cutting a value out would take a comment with it.
func (d *document) commented(s span) bool {
	return !bytes.Equal(d.content[s.lead:s.end], d.plain[s.lead:s.end])
}

// children lists the members of an object or the items of a list. Any other value has none.
func (d *document) children(parent span) []span {
	if !d.isObject(parent) && !d.isList(parent) {
		return nil
	}
	// The document was checked when it was parsed, so nothing here can fail.
	decoder := json.NewDecoder(bytes.NewReader(d.raw(parent)))
	_, _ = decoder.Token()
	var children []span
	for decoder.More() {
		child := span{lead: d.skip(parent.start+int(decoder.InputOffset()), jsonSpace+",")}
		if d.isObject(parent) {
			key, _ := decoder.Token()
			child.key = key.(string)
		}
		var value json.RawMessage
		_ = decoder.Decode(&value)
		child.end = parent.start + int(decoder.InputOffset())
		child.start = child.end - len(value)
		children = append(children, child)
	}
	return children
}

// member finds a key. Of two with one name the later counts, as in JavaScript.
func (d *document) member(object span, key string) (span, bool) {
	for _, child := range slices.Backward(d.children(object)) {
		if child.key == key {
			return child, true
		}
	}
	return span{}, false
}

// splice makes every span taken before it stale.
func (d *document) splice(from, to int, with string) {
	d.content = slices.Concat(d.content[:from], []byte(with), d.content[to:])
	d.scan()
}

// add puts a value last in a list or, with a key, in an object, laid out like its neighbours.
func (d *document) add(parent span, key string, value []byte) {
	if key != "" {
		key = string(compact(key)) + ": "
	}
	newline, unit := "\n", "  "
	if bytes.Contains(d.content, []byte("\r\n")) {
		newline = "\r\n"
	}
	if members := d.children(d.top); len(members) > 0 {
		unit = cmp.Or(d.indent(members[0].lead), unit)
	}
	lines := func(indent string) string {
		var out bytes.Buffer
		_ = json.Indent(&out, value, indent, unit)
		return strings.ReplaceAll("\n"+indent+key+out.String(), "\n", newline)
	}
	siblings := d.children(parent)
	if len(siblings) == 0 {
		outer, closing := d.indent(parent.lead), ""
		if parent.end-parent.start == 2 {
			closing = newline + outer
		}
		d.splice(parent.start+1, parent.start+1, lines(outer+unit)+closing)
		return
	}
	last := siblings[len(siblings)-1]
	if bytes.ContainsRune(d.plain[parent.start:last.lead], '\n') {
		d.splice(last.end, last.end, ","+lines(d.indent(last.lead)))
	} else {
		d.splice(last.end, last.end, ", "+key+string(value))
	}
}

// indent is the white space that begins the line of an offset.
func (d *document) indent(at int) string {
	line := d.content[bytes.LastIndexByte(d.content[:at], '\n')+1 : at]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// remove undoes add. Comments around the child stay.
func (d *document) remove(parent, child span) {
	siblings := d.children(parent)
	from := len(bytes.TrimRight(d.content[:child.lead], jsonSpace))
	if len(bytes.TrimRight(d.plain[:child.lead], jsonSpace)) != from {
		from = child.lead // the line break before it may end a comment
	}
	switch at := slices.Index(siblings, child); {
	case at > 0:
		comma := d.skip(siblings[at-1].end, jsonSpace)
		d.splice(comma, child.end, string(d.content[comma+1:from]))
	case len(siblings) > 1:
		comma := d.skip(child.end, jsonSpace)
		d.splice(from, comma+1, string(d.content[child.end:comma]))
	case from == parent.start+1 && len(bytes.TrimSpace(d.content[child.end:parent.end-1])) == 0:
		d.splice(from, parent.end-1, "")
	default:
		d.splice(from, child.end, "")
	}
}

// compact encodes a value on one line, leaving a shell's > and & readable.
func compact(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes())
}
