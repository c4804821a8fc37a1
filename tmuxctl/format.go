package tmuxctl

import (
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// column ties a tmux format to the field that receives it, so that a query
// and its parser cannot drift apart.
type column[T any] struct {
	format string
	set    func(row *T, value string)
}

// table reads rows of T. No fixed separator is safe: paths may hold any byte,
// and some versions of tmux escape control characters.
type table[T any] struct {
	columns   []column[T]
	separator string
}

func newTable[T any](columns []column[T]) table[T] {
	return table[T]{columns: columns, separator: "<" + rand.Text()[:8] + ">"}
}

// format starts each row with a dollar sign and a letter, which shows whether
// this tmux (3.4 does) puts a backslash before them.
func (t table[T]) format() string {
	var format strings.Builder
	format.WriteString("$x" + t.separator)
	for _, column := range t.columns {
		format.WriteString(column.format + t.separator)
	}
	return format.String()
}

func (t table[T]) parse(out string) ([]T, error) {
	values := strings.Split(out, t.separator)
	width := len(t.columns) + 1
	if len(values)%width != 1 || strings.TrimSpace(values[len(values)-1]) != "" {
		return nil, fmt.Errorf("tmux gave a listing that ccmux cannot read: %.80q", out)
	}
	rows := make([]T, len(values)/width)
	for i := range rows {
		row := values[i*width : (i+1)*width]
		escapesDollars := strings.HasSuffix(row[0], `\$x`)
		for j, column := range t.columns {
			value := row[j+1]
			if escapesDollars {
				value = strings.ReplaceAll(value, `\$`, "$")
			}
			column.set(&rows[i], value)
		}
	}
	return rows, nil
}

// list runs a command that takes -F.
func list[T any](listing command, columns []column[T]) ([]T, error) {
	t := newTable(columns)
	out, err := run(append(listing, "-F", t.format()))
	if err != nil {
		return nil, err
	}
	return t.parse(out)
}

// number reads a numeric format, which tmux leaves empty where it does not apply.
func number(value string) int {
	n, _ := strconv.Atoi(value)
	return n
}

func moment(value string) time.Time {
	if number(value) == 0 {
		return time.Time{}
	}
	return time.Unix(int64(number(value)), 0)
}
