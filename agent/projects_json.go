package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"ccmux/internal/text"
)

// projectsJSON is edited by cutting bytes out. Decoding and encoding it again
// would reorder keys, round large numbers and replace half a surrogate pair.
type projectsJSON struct {
	content []byte
	entries []jsonMember
}

// A jsonMember runs from the end of the one before, or from its object's opening brace, to the end of its value.
type jsonMember struct {
	key               string
	start, value, end int
}

func readProjects(path string) (projectsJSON, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return projectsJSON{}, nil
	} else if err != nil {
		return projectsJSON{}, err
	}
	file, err := parseProjects(content)
	if err != nil {
		return projectsJSON{}, fmt.Errorf("%s is not valid JSON (%w), so it was left alone; repair it and try again", text.Tilde(path), err)
	}
	return file, nil
}

func parseProjects(content []byte) (projectsJSON, error) {
	file := projectsJSON{content: content}
	body := bytes.TrimPrefix(content, []byte("\ufeff"))
	if err := json.Unmarshal(body, &struct{}{}); err != nil {
		return file, err
	}
	top, err := membersAt(content, len(content)-len(body))
	for _, member := range top {
		if member.key == "projects" && err == nil {
			file.entries, err = membersAt(content, member.value)
		}
	}
	return file, err
}

// membersAt lists the members of the object at offset. Any other value has none.
func membersAt(content []byte, offset int) ([]jsonMember, error) {
	decoder := json.NewDecoder(bytes.NewReader(content[offset:]))
	decoder.UseNumber()
	if first, err := decoder.Token(); first != json.Delim('{') {
		return nil, err
	}
	var members []jsonMember
	for start := offset + int(decoder.InputOffset()); decoder.More(); {
		key, err := decoder.Token()
		var value json.RawMessage
		if err == nil {
			err = decoder.Decode(&value)
		}
		if err != nil {
			return nil, err
		}
		end := offset + int(decoder.InputOffset())
		members = append(members, jsonMember{key: key.(string), start: start, value: end - len(value), end: end})
		start = end
	}
	return members, nil
}

// without gives the content less the entries of dirs, and which of those it had.
func (f projectsJSON) without(dirs []string) (content []byte, dropped []string) {
	if len(f.entries) == 0 {
		return f.content, nil
	}
	dirs = slices.Sorted(slices.Values(dirs))
	content = slices.Clone(f.content[:f.entries[0].start])
	for i, entry := range f.entries {
		if _, drop := slices.BinarySearch(dirs, entry.key); drop {
			dropped = append(dropped, entry.key)
			continue
		}
		member := f.content[entry.start:entry.end]
		if i > 0 && i == len(dropped) { // it is the first now
			_, member, _ = bytes.Cut(member, []byte(","))
		}
		content = append(content, member...)
	}
	return append(content, f.content[f.entries[len(f.entries)-1].end:]...), dropped
}
