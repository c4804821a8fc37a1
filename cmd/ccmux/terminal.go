package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"ccmux/internal/text"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// sayf prints one line of a command's result.
func sayf(format string, args ...any) { fmt.Println(text.Plain(fmt.Sprintf(format, args...))) }

// notef prints progress or a warning, apart from the result.
func notef(format string, args ...any) {
	fmt.Fprintln(os.Stderr, text.Plain(fmt.Sprintf(format, args...)))
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printTable aligns rows in columns, leaving out any column that is empty throughout.
func printTable(rows [][]string) { fmt.Print(table(rows)) }

func table(rows [][]string) string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			row[i] = text.Line(cell)
			widths[i] = max(widths[i], uniseg.StringWidth(row[i]))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			if widths[i] > 0 {
				line += cell + strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)+2)
			}
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return out.String()
}

// fit cuts a line to at most so many columns of a terminal, and marks the cut.
func fit(line string, columns int) string {
	kept, used := 0, 0
	for characters := uniseg.NewGraphemes(line); characters.Next(); {
		if used += characters.Width(); used > columns {
			return line[:kept] + "…"
		} else if used < columns {
			_, kept = characters.Positions()
		}
	}
	return line
}

var (
	answers       = bufio.NewReader(os.Stdin)
	errNoTerminal = errors.New("this needs your confirmation; run it in a terminal")
)

// ask reads one line from the user. The end of input is an empty answer.
func ask(question string) (string, error) {
	if !isTerminal(os.Stdin) {
		return "", errNoTerminal
	}
	fmt.Fprint(os.Stderr, text.Plain(question), " ")
	answer, err := answers.ReadString('\n')
	if err != nil {
		fmt.Fprintln(os.Stderr)
		return "", nil
	}
	return strings.TrimSpace(answer), nil
}

// confirm asks a question whose default answer is no.
func confirm(question string) (bool, error) {
	answer, err := ask(question + " [y/N]")
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes"), err
}
